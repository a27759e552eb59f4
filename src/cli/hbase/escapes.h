// Any bytes as text, with \xNN for those that are not.
#pragma once

#include <string>
#include <string_view>

namespace ladle::hbase {

enum class Controls { kEscaped, kKept };

// UTF-8 stays as it is. A backslash is escaped only where it would start an escape.
std::string Escaped(std::string_view bytes, Controls controls = Controls::kEscaped);

std::string Unescaped(std::string_view text);

}  // namespace ladle::hbase

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ladle {

// Rewrites one of Java's regular expressions for PCRE2, with PCRE2_UTF and
// PCRE2_ALT_EXTENDED_CLASS. Most faults are left for PCRE2 to find.
Result<std::string> ToPcre(std::string_view java);

// The one text that a pattern matches, if it is plain to see that there is just one.
std::optional<std::string> AsPlainText(std::string_view java);

}  // namespace ladle

#include "hive/syntax/quoting.h"

#include <fmt/format.h>

namespace ladle::hive {

std::string QuotedName(std::string_view name) {
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + "`";
}

std::string QuotedText(std::string_view text) {
  std::string quoted = "'";
  for (const unsigned char c : text) {
    const bool is_plain = c >= ' ' && c != '\'' && c != '\\' && c != ';' && c != '$';
    quoted += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return quoted + "'";
}

}  // namespace ladle::hive

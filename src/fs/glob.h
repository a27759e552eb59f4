#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "fs/file_system.h"

namespace ladle {

// Or an escape.
bool HasWildcard(std::string_view path);

struct GlobMatch {
  Location location;
  Entry entry;
};

// As Glob(), with what the listings said of each match.
Result<std::vector<GlobMatch>> GlobEntries(const Location& pattern);

// Tells whether one name matches the pattern.
Result<std::function<bool(const std::string&)>> NameMatcher(std::string_view pattern);

}  // namespace ladle

#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "fs/file_system.h"

namespace ladle {

struct GlobMatch {
  Location location;
  Entry entry;
};

// As Glob(), with what the listings said of each match.
Result<std::vector<GlobMatch>> GlobEntries(const Location& pattern);

// Tells whether one name matches the pattern.
Result<std::function<bool(const std::string&)>> NameMatcher(std::string_view pattern);

}  // namespace ladle

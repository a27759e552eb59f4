#include <algorithm>
#include <clocale>

#include <fnmatch.h>

#include "base/strings.h"
#include "fs/file_systems.h"

namespace ladle {
namespace {

constexpr size_t kMostAlternatives = 100'000;

// The places of the first {, its commas and its }. Empty if there is no whole group.
std::vector<size_t> FindGroup(std::string_view pattern) {
  std::vector<size_t> marks;
  int depth = 0;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (c == '\\') ++i;
    if (c == '{') ++depth;
    if (depth == 1 && (c == '{' || c == ',' || c == '}')) marks.push_back(i);
    if (depth == 1 && c == '}') return marks;
    if (depth > 1 && c == '}') --depth;
  }
  return {};
}

Result<std::vector<std::string>> ExpandBraces(std::string_view whole) {
  std::vector<std::string> pending = {std::string(whole)};
  std::vector<std::string> expanded;
  while (!pending.empty()) {
    const std::string pattern = std::move(pending.back());
    pending.pop_back();
    const std::vector<size_t> marks = FindGroup(pattern);
    if (marks.empty()) expanded.push_back(pattern);
    for (size_t i = 1; i < marks.size(); ++i) {
      pending.push_back(pattern.substr(0, marks.front()) +
                        pattern.substr(marks[i - 1] + 1, marks[i] - marks[i - 1] - 1) +
                        pattern.substr(marks.back() + 1));
    }
    if (expanded.size() > kMostAlternatives) {
      return Error("the glob {} has more than {} alternatives", Shown(whole), kMostAlternatives);
    }
  }
  return expanded;
}

// ? and [...] stand for a character, which fnmatch() takes for a byte unless its locale is UTF-8.
bool Matches(const std::string& pattern, const std::string& name) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t usual = uselocale(IsUtf8(pattern) && IsUtf8(name) ? utf8 : nullptr);
  const bool matches = fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  uselocale(usual);
  return matches;
}

Status AddMatches(const Location& parent, const std::string& name, std::vector<Location>& matches) {
  if (name.find_first_of("*?[\\") == name.npos) {
    ARROW_ASSIGN_OR_RAISE(const Entry entry, parent.Child(name).Stat());
    if (entry.exists()) matches.push_back(parent.Child(name));
    return Status::OK();
  }
  ARROW_ASSIGN_OR_RAISE(const Entry entry, parent.Stat());
  if (!entry.is_directory()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto children, parent.List());
  for (const Entry& child : children) {
    if (!child.name.starts_with(kStagingPrefix) && Matches(name, child.name)) {
      matches.push_back(parent.Child(child.name));
    }
  }
  return Status::OK();
}

}  // namespace

Result<std::vector<Location>> Glob(const Location& pattern) {
  Location root = pattern;
  while (!root.IsRoot()) root = root.Parent();
  ARROW_ASSIGN_OR_RAISE(const auto alternatives, ExpandBraces(pattern.UrlPath()));
  std::vector<Location> all;
  for (const std::string& alternative : alternatives) {
    std::vector<Location> matches = {root};
    for (const std::string_view name : SplitOn(alternative, '/')) {
      if (name.empty() || name == ".") continue;
      if (name == "..") return Error("the glob {} has .. inside braces", Shown(pattern.UrlPath()));
      for (const Location& parent : std::exchange(matches, {})) {
        ARROW_RETURN_NOT_OK(AddMatches(parent, std::string(name), matches));
      }
    }
    all.insert(all.end(), matches.begin(), matches.end());
  }
  std::ranges::sort(all, {}, &Location::url);
  all.erase(std::ranges::unique(all, {}, &Location::url).begin(), all.end());
  return all;
}

}  // namespace ladle

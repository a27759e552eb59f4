#include "fs/glob.h"

#include <algorithm>
#include <clocale>

#include <fnmatch.h>

#include "base/strings.h"
#include "fs/file_systems.h"

namespace ladle {
namespace {

constexpr size_t kMostAlternatives = 100'000;
constexpr size_t kMostExpandedMegabytes = 32;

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
  for (size_t bytes = 0; !pending.empty();) {
    const std::string pattern = std::move(pending.back());
    pending.pop_back();
    const std::vector<size_t> marks = FindGroup(pattern);
    if (marks.empty()) expanded.push_back(pattern);
    for (size_t i = 1; i < marks.size(); ++i) {
      pending.push_back(pattern.substr(0, marks.front()) +
                        pattern.substr(marks[i - 1] + 1, marks[i] - marks[i - 1] - 1) +
                        pattern.substr(marks.back() + 1));
      bytes += pending.back().size();
      if (bytes > kMostExpandedMegabytes << 20) {
        return Error("the braces of the glob {} expand to more than {} MB; use * or [0-9] instead",
                     Shown(whole), kMostExpandedMegabytes);
      }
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

Status AddMatches(const GlobMatch& parent, const std::string& name,
                  std::vector<GlobMatch>& matches) {
  if (!parent.entry.is_directory()) return Status::OK();
  if (name.find_first_of("*?[\\") == name.npos) {
    ARROW_ASSIGN_OR_RAISE(Entry entry, parent.location.Child(name).Stat());
    if (entry.exists()) matches.push_back({parent.location.Child(name), std::move(entry)});
    return Status::OK();
  }
  ARROW_ASSIGN_OR_RAISE(std::vector<Entry> children, parent.location.List());
  for (Entry& child : children) {
    if (!child.name.starts_with(kStagingPrefix) && Matches(name, child.name)) {
      matches.push_back({parent.location.Child(child.name), std::move(child)});
    }
  }
  return Status::OK();
}

}  // namespace

bool HasWildcard(std::string_view path) { return path.find_first_of("*?[{\\") != path.npos; }

Result<std::vector<GlobMatch>> GlobEntries(const Location& pattern) {
  // What comes before the first wildcard is looked up in one call.
  Location start = pattern;
  while (HasWildcard(start.UrlPath())) start = start.Parent();
  ARROW_ASSIGN_OR_RAISE(const Entry first, start.Stat());
  std::vector<GlobMatch> all;
  if (!first.exists()) return all;
  ARROW_ASSIGN_OR_RAISE(const auto alternatives,
                        ExpandBraces(pattern.UrlPath().substr(start.UrlPath().size())));
  for (const std::string& alternative : alternatives) {
    std::vector<GlobMatch> matches = {{start, first}};
    for (const std::string_view name : SplitOn(alternative, '/')) {
      if (name.empty() || name == ".") continue;
      if (name == "..") return Error("the glob {} has .. inside braces", Shown(pattern.UrlPath()));
      for (const GlobMatch& parent : std::exchange(matches, {})) {
        ARROW_RETURN_NOT_OK(AddMatches(parent, std::string(name), matches));
      }
    }
    std::ranges::move(matches, std::back_inserter(all));
  }
  const auto url = [](const GlobMatch& match) -> const std::string& { return match.location.url; };
  std::ranges::sort(all, {}, url);
  all.erase(std::ranges::unique(all, {}, url).begin(), all.end());
  return all;
}

Result<std::vector<Location>> Glob(const Location& pattern) {
  ARROW_ASSIGN_OR_RAISE(std::vector<GlobMatch> matches, GlobEntries(pattern));
  std::vector<Location> places;
  places.reserve(matches.size());
  for (GlobMatch& match : matches) places.push_back(std::move(match.location));
  return places;
}

Result<std::function<bool(const std::string&)>> NameMatcher(std::string_view pattern) {
  ARROW_ASSIGN_OR_RAISE(std::vector<std::string> alternatives, ExpandBraces(pattern));
  return [alternatives = std::move(alternatives)](const std::string& name) {
    return std::ranges::any_of(alternatives, [&](const auto& one) { return Matches(one, name); });
  };
}

}  // namespace ladle

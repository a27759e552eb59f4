#include "crawl/robots.h"

#include <algorithm>
#include <utility>

#include "base/local_file.h"
#include "base/strings.h"
#include "values/numbers.h"

namespace ladle::crawl {
namespace {

// A pattern is a prefix, in which * stands for anything, unless it ends in $.
bool Matches(std::string_view pattern, std::string_view path) {
  const bool is_anchored = pattern.ends_with('$');
  const auto pieces = SplitOn(pattern.substr(0, pattern.size() - (is_anchored ? 1 : 0)), '*');
  if (!path.starts_with(pieces[0])) return false;
  if (pieces.size() == 1) return !is_anchored || path == pieces[0];
  size_t end = pieces[0].size();
  for (const std::string_view piece : std::span(pieces).subspan(1)) {
    const size_t start = path.find(piece, end);
    if (start == path.npos) return false;
    end = start + piece.size();
  }
  return !is_anchored || path.ends_with(pieces.back());
}

}  // namespace

Robots::Robots(std::string_view text) {
  // The groups for any agent count only if none names ours.
  bool is_named = false;
  bool applies = false;
  bool is_in_agents = false;
  text = WithoutByteOrderMark(text);
  std::string lines(text);
  std::ranges::replace(lines, '\r', '\n');
  for (std::string_view line : SplitOn(lines, '\n')) {
    line = line.substr(0, line.find('#'));
    const size_t colon = line.find(':');
    if (colon == line.npos) continue;
    const std::string key = ToLower(Trim(line.substr(0, colon)));
    const std::string_view value = Trim(line.substr(colon + 1));
    if (key == "user-agent") {
      if (!std::exchange(is_in_agents, true)) applies = false;
      const bool is_ours = EqualsIgnoringCase(value.substr(0, value.find('/')), "ladle");
      if (is_ours && !std::exchange(is_named, true)) *this = Robots();
      applies = applies || is_ours || (value == "*" && !is_named);
    } else if (key == "allow" || key == "disallow") {
      is_in_agents = false;
      if (applies && !value.empty())
        rules_.push_back({PercentDecodeIfEncoded(value), key == "allow"});
    } else if (key == "crawl-delay") {
      is_in_agents = false;
      if (applies) delay_seconds_ = ParseFloating<double>(value).value_or(0);
    }
  }
}

bool Robots::Allows(std::string_view path) const {
  const std::string decoded = PercentDecodeIfEncoded(path);
  // The longest rule wins, and of two as long the one that allows.
  std::pair<size_t, bool> winner = {0, true};
  for (const Rule& rule : rules_) {
    if (Matches(rule.pattern, decoded))
      winner = std::max(winner, {rule.pattern.size(), rule.allows});
  }
  return winner.second;
}

}  // namespace ladle::crawl

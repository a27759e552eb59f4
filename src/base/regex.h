#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "base/status.h"

namespace ladle {

// One of Java's regular expressions, and a search with it. For one thread. A copy shares the
// compiled code, and has a search of its own.
class Regex {
 public:
  static Result<Regex> Compile(std::string_view pattern);

  Regex(const Regex& other);
  Regex& operator=(Regex other) noexcept;
  ~Regex();

  size_t group_count() const;
  std::optional<size_t> GroupNamed(std::string_view name) const;

  // Begins a search. A byte that is not UTF-8 counts as a character that no pattern names.
  void Start(std::string_view text);

  // Goes to the next match, as Java's Matcher.find() does.
  Result<bool> Find();

  // Part of the text. Nothing for a group that took no part in the latest match.
  std::optional<std::string_view> Group(size_t index) const;

 private:
  struct Code;
  struct Search;

  explicit Regex(std::shared_ptr<const Code> code);

  std::shared_ptr<const Code> code_;
  std::unique_ptr<Search> search_;
};

}  // namespace ladle

// A query passes over much that is in a file, as Hive does. Whoever is about to put its rows in the
// place of that file must learn of it.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/loss.h"
#include "values/type.h"

namespace ladle {

// While one lives, it hears of what the readers on its thread leave out or change.
class Unread {
 public:
  struct Finding {
    std::optional<Loss> loss;  // The allowance that accepts it, if any does.
    std::string what;
  };

  Unread() : outer_(std::exchange(current_, this)) {}
  ~Unread() { current_ = outer_; }
  Unread(const Unread&) = delete;
  Unread& operator=(const Unread&) = delete;

  // The first of each kind since the last call.
  std::vector<Finding> Take() { return std::exchange(findings_, {}); }

  static bool IsWatched() { return current_ != nullptr; }

  // These do nothing unless one lives. The words follow "the file has".
  template <typename... Args>
  static void Note(std::optional<Loss> loss, fmt::format_string<Args...> what, Args&&... args) {
    if (IsWatched()) [[unlikely]]
      current_->Add({loss, fmt::format(what, std::forward<Args>(args)...)});
  }
  // Of the `stored` fields that none of `wanted` takes.
  static void NoteOthers(const Schema& stored, const Schema& wanted, bool by_position = false);
  // Of text that is too long, or of a time that is too fine.
  static void NoteCut(const Column& column);

 private:
  void Add(Finding finding);

  static inline thread_local Unread* current_ = nullptr;
  Unread* outer_;
  std::vector<Finding> findings_;
};

}  // namespace ladle

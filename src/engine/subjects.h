#pragma once

#include <span>
#include <string>
#include <vector>

namespace ladle {

// What a commit changes, or what a command is about, as StepHandler::subjects spells them.
class Subjects {
 public:
  void Add(std::span<const std::string> subjects);
  const std::vector<std::string>& all() const { return all_; }

  bool is_remote() const;
  bool has_local_places() const;
  // Whether one is the same as one of `other`, or above or under it.
  bool Overlap(const Subjects& other) const;
  bool NeedOnlyServersOf(const Subjects& other) const;

 private:
  std::vector<std::string> all_;
};

}  // namespace ladle

#pragma once

#include <utility>

namespace ladle {

// While one lives, its thread reads files in a way that no flag, property or allowance changes, as
// a merge reads the rows that it must keep. Messages then suggest none of those.
class FixedReading {
 public:
  FixedReading() : was_on_(std::exchange(is_on_, true)) {}
  ~FixedReading() { is_on_ = was_on_; }
  FixedReading(const FixedReading&) = delete;
  FixedReading& operator=(const FixedReading&) = delete;

  static bool IsOn() { return is_on_; }

 private:
  static inline thread_local bool is_on_ = false;
  bool was_on_;
};

}  // namespace ladle

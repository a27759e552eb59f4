#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <type_traits>

#include "base/status.h"

namespace ladle {

// Repeats the calls to one server that fail as Transient(), with growing pauses. Thread-safe.
//
// It gives up after `patience`, or on Ctrl-C, with a failure that is no longer transient and ends
// in `remedy`, if any. For a moment after that it fails every call at once, so that cleaning up
// after a dead server does not wait all over again for each file.
class Retrier {
 public:
  Retrier(std::chrono::milliseconds patience, std::string remedy)
      : patience_(patience), remedy_(std::move(remedy)) {}

  // `attempt` returns a Status or a Result.
  template <typename Attempt>
  std::invoke_result_t<Attempt> Run(const Attempt& attempt) {
    std::optional<std::invoke_result_t<Attempt>> outcome;
    ARROW_RETURN_NOT_OK(Repeat([&] { return arrow::ToStatus(outcome.emplace(attempt())); }));
    return *std::move(outcome);
  }

 private:
  using Clock = std::chrono::steady_clock;

  Status Repeat(const std::function<Status()>& attempt);

  const std::chrono::milliseconds patience_;
  const std::string remedy_;
  std::mutex mutex_;
  Status last_failure_;
  Clock::time_point fails_until_;
};

}  // namespace ladle

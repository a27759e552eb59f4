#include "base/retry.h"

#include <algorithm>
#include <random>
#include <thread>

#include "base/interrupt.h"

namespace ladle {
namespace {

constexpr std::chrono::milliseconds kFirstPause(50);
constexpr std::chrono::milliseconds kLongestPause(2000);

// Clients that failed together then do not come back together.
std::chrono::milliseconds Jittered(std::chrono::milliseconds pause) {
  std::random_device random;
  return pause * std::uniform_int_distribution(50, 100)(random) / 100;
}

}  // namespace

Status Retrier::Repeat(const std::function<Status()>& attempt) {
  const Clock::time_point start = Clock::now();
  if (const std::scoped_lock lock(mutex_); start < fails_until_) return last_failure_;
  Status outcome = attempt();
  // A long transfer that breaks still gets all of the patience.
  const Clock::time_point deadline = Clock::now() + patience_;
  for (auto pause = kFirstPause; IsTransient(outcome); pause = std::min(pause * 2, kLongestPause)) {
    if (Clock::now() >= deadline || IsInterrupted()) {
      const std::scoped_lock lock(mutex_);
      fails_until_ = Clock::now() + std::min(patience_, kLongestPause);
      last_failure_ = Error("{}{}{}", outcome.message(), remedy_.empty() ? "" : "; ", remedy_);
      if (IsInterrupted()) last_failure_ = Status::Cancelled(outcome.message());
      return last_failure_;
    }
    std::this_thread::sleep_for(std::min(Jittered(pause), patience_));
    outcome = attempt();
  }
  return outcome;
}

}  // namespace ladle

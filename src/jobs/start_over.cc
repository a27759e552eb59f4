#include "jobs/start_over.h"

#include <algorithm>
#include <utility>

#include "base/interrupt.h"
#include "base/strings.h"
#include "engine/failures.h"
#include "values/numbers.h"

namespace ladle {
namespace {

constexpr int kMostAttempts = 3;
constexpr std::chrono::milliseconds kFirstPause(250);
constexpr std::chrono::milliseconds kLongestPause(4000);
constexpr int64_t kMostPatienceSeconds = int64_t{7} * 24 * 3600;

}  // namespace

Result<std::chrono::seconds> StartOver::Patience() {
  const std::string typed = EnvironmentVariable("LADLE_RETRY_SECONDS").value_or("60");
  const int64_t seconds = ParseInteger(typed).value_or(-1);
  if (seconds < 0)
    return Error("LADLE_RETRY_SECONDS must be a number of seconds, and not {}", Shown(typed));
  return std::chrono::seconds(std::min(seconds, kMostPatienceSeconds));
}

bool StartOver::WasAsked(Asks asks) {
  if (asked_.contains(asks)) return true;
  offered_.insert(asks);
  return false;
}

Status StartOver::After(const Status& failure, bool has_advanced, const std::stop_token& stop) {
  if (stop.stop_requested()) return failure;
  for (const Asks asks : std::exchange(offered_, {})) {
    if (!asks(failure)) continue;
    asked_.insert(asks);
    return Status::OK();
  }
  if (IsUnreachable(failure) && failed_ > 0) return AwaitServer(failure, stop);
  if (!IsTransient(failure) || (!has_advanced && ++counted_ == kMostAttempts)) return failure;
  ++failed_;
  latest_ = failure;
  failed_at_ = Clock::now();
  pause_ = kFirstPause;
  // A server that is going down may first let a connection in, and then end it.
  return Pause(std::min<std::chrono::milliseconds>(kFirstPause * counted_, patience_), stop);
}

Status StartOver::AwaitServer(const Status& failure, const std::stop_token& stop) {
  if (Clock::now() - failed_at_ >= patience_) {
    return Transient(Error("{}; then, for {} s (LADLE_RETRY_SECONDS): {}", latest_.message(),
                           patience_.count(), failure.message()));
  }
  return Pause(std::exchange(pause_, std::min(pause_ * 2, kLongestPause)), stop);
}

std::optional<std::string> StartOver::Note() const {
  if (failed_ == 0) return std::nullopt;
  return fmt::format("Attempt {} failed, and the job started over: {}", failed_, latest_.message());
}

}  // namespace ladle

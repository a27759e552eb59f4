#pragma once

#include <chrono>
#include <stop_token>
#include <thread>

#include "base/status.h"

namespace ladle {

// While one lives, Ctrl-C, SIGTERM or SIGHUP asks its token to stop, so that the work can undo
// itself. A second signal, or one while none lives, ends the process as usual. One at a time.
class InterruptScope {
 public:
  InterruptScope();
  ~InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::jthread watcher_;
};

// Whether the scope that lives has been asked to stop, for waits that no token reaches.
bool IsInterrupted();

// What work returns once it has been asked to stop.
inline Status CheckStop(const std::stop_token& stop) {
  return stop.stop_requested() ? Status::Cancelled("interrupted") : Status::OK();
}

// Sleeps, and fails as CheckStop() does as soon as it is asked to stop.
Status Pause(std::chrono::duration<double> time, const std::stop_token& stop);

}  // namespace ladle

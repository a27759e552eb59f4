// Tells a connection that has stalled from a statement that is slow, which no timeout can: after a
// silence it asks the server, on another connection, what the session is doing.
#pragma once

#include <chrono>
#include <functional>
#include <stop_token>

#include "base/status.h"

namespace ladle {

// For one connection and one thread.
class StallWatch {
 public:
  using Clock = std::chrono::steady_clock;

  enum class Finding {
    kAtWork,   // Or the server will not say.
    kWaiting,  // For its client; or it has ended.
    kNoAnswer,
  };
  // For connecting, and for the answer.
  static constexpr std::chrono::seconds kPatienceOfLook{5};
  // A server under load, or a pooler, can be slow to let anyone in.
  static constexpr std::chrono::minutes kLongestAbsence{5};
  // If it `ends_waiting`, the server also ends a session that is waiting, and so frees its locks.
  using Look = std::function<Finding(bool ends_waiting, const std::stop_token& stop)>;

  // Until this, it does nothing.
  void Start(Look look) { look_ = std::move(look); }

  // Call it now and then during a wait. After a failure, the connection must be given up.
  Status Check(int socket, Clock::time_point waiting_since, const std::stop_token& stop);

  // Call it as the connection is closed. A server that has not heard of that would keep the
  // session's locks, for which the next attempt would wait.
  void Finish(bool was_lost);

 private:
  Look look_;
  Clock::time_point last_look_;
  Finding last_finding_ = Finding::kAtWork;
  Clock::time_point last_answer_;
};

// Has the kernel give up a peer that has vanished, in two minutes rather than hours.
void KeepAlive(int socket);

}  // namespace ladle

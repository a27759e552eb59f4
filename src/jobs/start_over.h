// When a job whose attempt has failed gets another.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <stop_token>
#include <string>

#include "base/status.h"

namespace ladle {

class StartOver {
 public:
  // Knows the failure by which a connector asks to be opened in another way.
  using Asks = bool (*)(const Status&);

  // `patience` is for a server that has gone away to come back.
  explicit StartOver(std::chrono::seconds patience) : patience_(patience) {}

  // LADLE_RETRY_SECONDS, or a minute.
  static Result<std::chrono::seconds> Patience();

  // Whether an earlier attempt has failed so. If none has and this one does, there is another.
  bool WasAsked(Asks asks);

  // Returns OK when it is time for the next attempt, and otherwise what the job fails with. An
  // attempt that `has_advanced` leaves the next less to do, and so does not count.
  Status After(const Status& failure, bool has_advanced, const std::stop_token& stop);

  // For the summary, if a transient failure has made the job start over.
  std::optional<std::string> Note() const;

 private:
  using Clock = std::chrono::steady_clock;

  Status AwaitServer(const Status& failure, const std::stop_token& stop);

  std::chrono::seconds patience_;
  std::set<Asks> offered_;
  std::set<Asks> asked_;
  int failed_ = 0;
  int counted_ = 0;
  Status latest_;  // The latest transient failure, its time, and the pause that is due.
  Clock::time_point failed_at_;
  std::chrono::milliseconds pause_{};
};

}  // namespace ladle

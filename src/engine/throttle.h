// Holding the readers of a run to a number of rows or bytes a second.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string_view>

#include "base/status.h"
#include "engine/connector.h"

namespace ladle {

struct Rate {
  // A row's bytes are those of its values as text, and one for each column.
  enum class Unit { kRows, kBytes };

  double per_second = 1;
  Unit unit = Unit::kRows;
};

// "5000", "5000rows", "20MB" or "1.5MiB/s", in any letter case.
Result<Rate> ParseRate(std::string_view text);

// The account that all readers draw on. Thread-safe.
class Throttle {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Throttle(double per_second) : per_second_(per_second) {}

  // How long a reader must wait that has just read `amount`. Time that went unused is made up for
  // only within a second, so that a stall is not followed by a burst.
  std::chrono::duration<double> Charge(int64_t amount, Clock::time_point now = Clock::now());

 private:
  double per_second_;
  std::mutex mutex_;
  std::optional<Clock::time_point> start_;
  double paid_until_seconds_ = 0;
};

// Returns once `amount` may be passed on. Called by several readers at once.
using Pace = std::function<Status(int64_t amount, const std::stop_token& stop)>;

Pace PaceOf(std::shared_ptr<Throttle> throttle);

// The same rows, with each batch held back by `pace`.
std::unique_ptr<Source> Throttled(std::unique_ptr<Source> source, Rate::Unit unit, Pace pace);

}  // namespace ladle

// What became of one value on its way into a column. The parser and the conversions share these,
// so that each problem is worded, allowed and counted in one place.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/status.h"
#include "values/rules.h"
#include "values/type.h"

namespace ladle {

enum class Outcome {
  kExact,
  // No loss: the column declares it. Counted.
  kRounded,
  kCut,
  // Losses that can be allowed. The value that was stored is Sqoop's.
  kNotABoolean,
  kNumberForBoolean,
  kOffCalendar,
  kOddDate,
  kFinerThanMillis,
  kInvalidText,
  kRepeatedHour,  // An instant that its zone's clock shows for the second time.
  kSkippedHour,   // A time that its zone's clock never shows.
  // No value was stored.
  kMalformed,
  kOutOfRange,
  kTooLong,
  kHasFraction,
  kHasTimeOfDay,
  kIsNull,
};

// The one way in which a value that is stored moves between an instant and a wall-clock time.
Outcome ToWallClock(int64_t instant, TimeZone& zone, int64_t& shown);
Outcome ToInstant(int64_t shown, TimeZone& zone, int64_t& instant);

// Judges the outcomes of one column of one batch.
class Tally {
 public:
  Tally(const Column& column, const Rules& rules) : column_(column), rules_(rules) {}

  // False if the value must be refused.
  bool Accept(Outcome outcome);

  Status Refuse(Outcome outcome, int64_t row, std::optional<std::string_view> value) const;

  // As Reject() of rejection.h: after success the caller carries on. Nothing is NULL.
  Status Reject(Outcome outcome, int64_t row, std::optional<std::string_view> value) const;

  // Adds the counts to the summary.
  void Report() const;

 private:
  const Column& column_;
  const Rules& rules_;
  std::array<int64_t, static_cast<size_t>(Outcome::kMalformed)> counts_ = {};
};

}  // namespace ladle

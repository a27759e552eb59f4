// Dates and times as people spell them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "dataset/spec.h"
#include "values/datetime.h"

namespace ladle::dataset {

struct Moment {
  CivilDate date;  // Not checked against the calendar.
  // As in 01/02/2024. `date` then has the day first.
  bool needs_order = false;
  // Whether it could as well be a version, a part's number or a plain number.
  bool is_doubtful = false;
  std::optional<ClockTime> time;
  std::optional<int> offset_minutes;

  CivilDate DateIn(DateOrder order) const {
    const bool swaps = needs_order && order == DateOrder::kMonthFirst;
    return swaps ? CivilDate{date.year, date.day, date.month} : date;
  }
};

// 2024-01-31, 2024/1/31, 31.01.2024, 1/31/2024, 31-Jan-2024, January 31, 2024, 2024年1月31日 or
// 20240131; and then perhaps a time and an offset. The year has four digits.
std::optional<Moment> ReadMoment(std::string_view text);

// 23:59, 23:59:59.5 or 11:59 PM.
std::optional<ClockTime> ReadClock(std::string_view text);

}  // namespace ladle::dataset

// Names and weeks, as Java has them for the United States.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "values/datetime.h"

namespace ladle::hive {

inline constexpr std::array<std::string_view, 12> kMonthNames = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};
inline constexpr std::array<std::string_view, 7> kWeekdayNames = {
    "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};

// Sunday is 0.
constexpr int Weekday(int64_t days) { return static_cast<int>(((days + 4) % 7 + 7) % 7); }

constexpr int32_t DayOf(int64_t micros) {
  return static_cast<int32_t>(FloorDivide(micros, kMicrosPerDay));
}

constexpr int64_t TimeOf(int64_t micros) { return micros - DayOf(micros) * kMicrosPerDay; }

// January 1 is 1.
inline int DayOfYear(int32_t days) { return days - ToDays({.year = ToCivil(days).year}) + 1; }

inline bool IsEndOfMonth(CivilDate date) { return date.day == DaysInMonth(date.year, date.month); }

// A day that the new month lacks becomes its last; with `keeps_end`, so does the old month's last.
std::optional<int64_t> MonthsLater(int64_t micros, int64_t count, bool keeps_end);

}  // namespace ladle::hive

// The functions of the calendar and the clock, which know no zone.
#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "hive/functions/calendar.h"
#include "hive/functions/intervals.h"
#include "hive/functions/literals.h"
#include "hive/functions/rounding.h"
#include "hive/functions/signature.h"
#include "hive/functions/text_forms.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;
using MaybeDate = std::optional<int32_t>;

MaybeDate DateAdd(int32_t days, int64_t count) {
  return std::abs(days + count) <= kFurthestDay ? MaybeDate(days + count) : std::nullopt;
}
MaybeDate DateSub(int32_t days, int64_t count) { return DateAdd(days, -count); }
int32_t DateDiff(int32_t later, int32_t earlier) { return later - earlier; }

int32_t Year(int32_t days) { return ToCivil(days).year; }
int32_t Quarter(int32_t days) { return (ToCivil(days).month + 2) / 3; }
int32_t Month(int32_t days) { return ToCivil(days).month; }
int32_t Day(int32_t days) { return ToCivil(days).day; }
int32_t DayOfWeek(int32_t days) { return Weekday(days) + 1; }
// ISO's week begins on Monday, and belongs to the year of its Thursday.
int32_t WeekOfYear(int32_t days) { return (DayOfYear(days + 3 - (Weekday(days) + 6) % 7) + 6) / 7; }

int32_t SecondOfDay(int64_t micros) {
  return static_cast<int32_t>(TimeOf(micros) / kMicrosPerSecond);
}
int32_t Hour(int64_t micros) { return SecondOfDay(micros) / 3600; }
int32_t Minute(int64_t micros) { return SecondOfDay(micros) / 60 % 60; }
int32_t Second(int64_t micros) { return SecondOfDay(micros) % 60; }

int32_t LastDay(int32_t days) {
  const CivilDate date = ToCivil(days);
  return days - date.day + DaysInMonth(date.year, date.month);
}

// The day's name, in full or in two or three letters.
MaybeDate NextDay(int32_t days, Text weekday) {
  for (int wanted = 0; wanted < 7; ++wanted) {
    const size_t letters = weekday.size() == 2 || weekday.size() == 3 ? weekday.size() : Text::npos;
    if (EqualsIgnoringCase(weekday, kWeekdayNames[wanted].substr(0, letters))) {
      return days + (wanted - Weekday(days) + 6) % 7 + 1;
    }
  }
  return std::nullopt;
}

std::optional<int64_t> AfterMonths(int64_t micros, int64_t count) {
  return MonthsLater(micros, count, /*keeps_end=*/true);
}

MaybeDate Trunc(int32_t days, Text unit) {
  const CivilDate date = ToCivil(days);
  if (unit == "MM" || unit == "MON" || unit == "MONTH") return days - date.day + 1;
  if (unit == "YY" || unit == "YYYY" || unit == "YEAR") return ToDays({.year = date.year});
  if (unit != "Q" && unit != "QUARTER") return std::nullopt;
  return ToDays({.year = date.year, .month = date.month - (date.month - 1) % 3});
}

// In months of 31 days, to eight places.
double MonthsBetween(int64_t later, int64_t earlier) {
  const CivilDate a = ToCivil(DayOf(later));
  const CivilDate b = ToCivil(DayOf(earlier));
  const double months = (a.year - b.year) * 12 + a.month - b.month;
  if (a.day == b.day || (IsEndOfMonth(a) && IsEndOfMonth(b))) return months;
  const int seconds = (a.day - b.day) * 86'400 + SecondOfDay(later) - SecondOfDay(earlier);
  return std::round((months + seconds / (31 * 86'400.0)) * 1e8) / 1e8;
}

// Hive 3 gives these dates as strings.
template <auto kFunction>
Result<Expression> DateAsString(Call& call) {
  return call.functions.Cast(call.Compute(Kind::kDate, RowByRow<kFunction>()),
                             Type::Of(Kind::kString));
}

Result<Expression> ToDate(Call& call) { return call[0]; }

Result<Expression> AddMonths(Call& call) {
  call.Default(2, StringLiteral("yyyy-MM-dd"));
  const Expression pattern = call[2];
  call.arguments.pop_back();
  return call.functions.Call("date_format",
                             {call.Compute(Kind::kTimestamp, RowByRow<AfterMonths>()), pattern});
}

// One that an interval has too.
template <Takes kTakes, auto kFunction>
Result<Expression> Field(Call& call) {
  if (call[0].type.kind == Kind::kTime) return IntervalField(call);
  ARROW_RETURN_NOT_OK(Fit(call, 0, kTakes));
  return Computed<Kind::kInt32, kFunction>(call);
}

Result<Expression> TruncAny(Call& call) {
  if (IsNumber(call[0].type.kind)) return TruncateNumber(call);
  ARROW_RETURN_NOT_OK(Fit(call, 0, Takes::kLeadingDate));
  if (call.size() == 1) return Error("trunc of a date needs a unit, such as 'MM'");
  ARROW_RETURN_NOT_OK(Fit(call, 1, Takes::kString));
  return DateAsString<Trunc>(call);
}

// The fields that the Julian calendar has for a time before the Gregorian one began.
int64_t OnHybridCalendar(int64_t micros) {
  constexpr int32_t kFirstGregorianDay = -141'427;
  constexpr int64_t kJulianMarchOfYearZero = -719'470;
  if (DayOf(micros) >= kFirstGregorianDay) return micros;
  const int64_t days = DayOf(micros) - kJulianMarchOfYearZero;
  const int64_t year = FloorDivide(4 * days + 3, 1461);
  const int64_t since_march = days - FloorDivide(1461 * year, 4);
  return (ToDays({.year = static_cast<int>(year), .month = 3}) + since_march) * kMicrosPerDay +
         TimeOf(micros);
}

Result<Expression> LegacyCalendar(Call& call) {
  const Type type = call[0].type;
  if (type.kind != Kind::kDate && type.kind != Kind::kTimestamp)
    return call.WrongType(0, "a date or a timestamp");
  ARROW_RETURN_NOT_OK(Fit(call, 0, Takes::kTimestamp));
  return call.functions.Cast(call.Compute(Kind::kTimestamp, RowByRow<OnHybridCalendar>()), type);
}

}  // namespace

std::optional<int64_t> MonthsLater(int64_t micros, int64_t count, bool keeps_end) {
  if (count < INT32_MIN || count > INT32_MAX) return std::nullopt;
  const CivilDate from = ToCivil(DayOf(micros));
  const int64_t months = from.year * int64_t{12} + from.month - 1 + count;
  const int64_t year = FloorDivide(months, 12);
  if (std::abs(year) > kFurthestDay / 366) return std::nullopt;
  CivilDate to{.year = static_cast<int>(year), .month = static_cast<int>(months - 12 * year) + 1};
  to.day =
      std::min(keeps_end && IsEndOfMonth(from) ? 31 : from.day, DaysInMonth(to.year, to.month));
  return ToDays(to) * kMicrosPerDay + TimeOf(micros);
}

Signatures DateSignatures() {
  using enum Takes;
  return {
      {"to_date", {kLeadingDate}, ToDate, "to_date(d)", "The date alone"},
      {"date_add",
       {kLeadingDate, kInt},
       Computed<Kind::kDate, DateAdd>,
       "date_add(d, days)",
       "The date so many days later"},
      {"date_sub",
       {kLeadingDate, kInt},
       Computed<Kind::kDate, DateSub>,
       "date_sub(d, days)",
       "The date so many days earlier"},
      {"datediff",
       {kDate, kDate},
       Computed<Kind::kInt32, DateDiff>,
       "datediff(later, earlier)",
       "The days between two dates"},
      {"year",
       {kPrimitive},
       Field<kDate, Year>,
       "year(d)",
       "The year, or an interval's whole years. Also `extract(year FROM d)`, as with the other "
       "fields"},
      {"quarter",
       {kDate},
       Computed<Kind::kInt32, Quarter>,
       "quarter(d)",
       "The quarter, from 1 to 4"},
      {"month", {kPrimitive}, Field<kDate, Month>, "month(d)", "The month, from 1 to 12"},
      {"day dayofmonth", {kPrimitive}, Field<kDate, Day>, "day(d)", "The day of the month"},
      {"dayofweek",
       {kLeadingDate},
       Computed<Kind::kInt32, DayOfWeek>,
       "dayofweek(d)",
       "The day of the week; Sunday is 1"},
      {"weekofyear",
       {kDate},
       Computed<Kind::kInt32, WeekOfYear>,
       "weekofyear(d)",
       "The week, as ISO 8601 counts them"},
      {"hour", {kPrimitive}, Field<kTimestamp, Hour>, "hour(t)", "The hour, from 0 to 23"},
      {"minute", {kPrimitive}, Field<kTimestamp, Minute>, "minute(t)", "The minute of the hour"},
      {"second",
       {kPrimitive},
       Field<kTimestamp, Second>,
       "second(t)",
       "The whole seconds of the minute"},
      {"last_day",
       {kLeadingDate},
       DateAsString<LastDay>,
       "last_day(d)",
       "The end of the month, as a string"},
      {"next_day",
       {kLeadingDate, kString},
       DateAsString<NextDay>,
       "next_day(d, weekday)",
       "The first later date that is such a day as `'MON'`, as a string"},
      {"add_months",
       {kTimestamp, kInt, Optional(kString)},
       AddMonths,
       "add_months(d, months[, pattern])",
       "The date so many months later, as a string. The end of a month stays one"},
      {"trunc",
       {kPrimitive, Optional(kPrimitive)},
       TruncAny,
       "trunc(x[, unit])",
       "The start of a date's `'MM'`, `'Q'` or `'YY'`, as a string; or a number cut to so many "
       "places"},
      {"months_between",
       {kTimestamp, kTimestamp},
       Computed<Kind::kDouble, MonthsBetween>,
       "months_between(later, earlier)",
       "With a fraction in months of 31 days"},
      {"datetime_legacy_hybrid_calendar",
       {kPrimitive},
       LegacyCalendar,
       "datetime_legacy_hybrid_calendar(d)",
       "The same day as the Julian calendar shows it, if that is before 1582-10-15"},
  };
}

}  // namespace ladle::hive

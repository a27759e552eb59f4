#include "files/java_clock.h"

#include <algorithm>
#include <utility>

#include "values/datetime.h"
#include "values/printer.h"
#include "values/rejection.h"

namespace ladle {
namespace {

constexpr int32_t kFirstGregorianDay = -141'427;
// March 1 of the year 0 on the Julian calendar. Years that start in March end with the leap day.
constexpr int32_t kJulianEpoch = -719'470;
constexpr int kDaysInFourYears = 1461;
// Before 1900, Java gives a zone the standard offset that it has today.
constexpr int64_t kYear1900 = -25'567 * kMicrosPerDay;
// Far beyond any date, and far from overflow.
constexpr int64_t kMostMicros = int64_t{1} << 62;

bool IsJulian(int64_t days) { return days >= kJulianEpoch && days < kFirstGregorianDay; }

int32_t ToJulianDate(int32_t days) {
  const CivilDate date = ToCivil(days);
  const int year = date.year - (date.month < 3 ? 1 : 0);
  const int month = (date.month + 9) % 12;
  return kJulianEpoch + year * kDaysInFourYears / 4 + (153 * month + 2) / 5 + date.day - 1;
}

int64_t WithDate(int64_t micros, int32_t (*change)(int32_t)) {
  if (micros >= kFirstGregorianDay * kMicrosPerDay) return micros;
  const int64_t days = FloorDivide(micros, kMicrosPerDay);
  if (!IsJulian(days)) return micros;
  return micros + (change(static_cast<int32_t>(days)) - days) * kMicrosPerDay;
}

int64_t StandardOffset(TimeZone& zone) {
  const auto offset_in = [&](int month) {
    const int64_t instant = ToDays({.year = 2037, .month = month}) * kMicrosPerDay;
    return zone.ToWallClock(instant) - instant;
  };
  return std::min(offset_in(1), offset_in(7));
}

}  // namespace

int32_t FromJulianDate(int32_t days) {
  if (!IsJulian(days)) return days;
  const int year = (4 * (days - kJulianEpoch) + 3) / kDaysInFourYears;
  const int day_of_year = days - kJulianEpoch - year * kDaysInFourYears / 4;
  const int month = (5 * day_of_year + 2) / 153;
  return ToDays({.year = year + (month >= 10 ? 1 : 0),
                 .month = (month + 2) % 12 + 1,
                 .day = day_of_year - (153 * month + 2) / 5 + 1});
}

int64_t FromJulianTimestamp(int64_t micros) { return WithDate(micros, FromJulianDate); }

bool HasSparksJulianDates(const FindNote& note, bool of_int96) {
  if (note(of_int96 ? "org.apache.spark.legacyINT96" : "org.apache.spark.legacyDateTime"))
    return true;
  const std::optional<std::string> version = note("org.apache.spark.version");
  // Before 2.4 it left only its schema.
  if (!version) return note("org.apache.spark.sql.parquet.row.metadata").has_value();
  return version->starts_with("2.") || (of_int96 && version->starts_with("3.0."));
}

JavaClock::JavaClock(Column column, std::optional<TimeZone> zone, Unit unit, Rules rules)
    : column_(std::move(column)), unit_(unit), rules_(std::move(rules)), values_(column_.type) {
  if (column_.type.kind != Kind::kInstant) zone_ = std::move(zone);
  if (zone_) standard_offset_ = StandardOffset(*zone_);
}

int64_t JavaClock::ToJava(int64_t wall_clock) {
  const int64_t by_standard = WithDate(wall_clock, ToJulianDate) - standard_offset_;
  return by_standard < kYear1900 || !zone_ ? by_standard : zone_->ToInstant(wall_clock);
}

int64_t JavaClock::FromJava(int64_t micros) {
  if (micros < -kMostMicros || micros > kMostMicros) return micros;
  if (micros < kYear1900 || !zone_) return FromJulianTimestamp(micros + standard_offset_);
  return zone_->ToWallClock(micros);
}

std::optional<int32_t> JavaClock::DateAt(int64_t micros) {
  const int64_t shown = FromJava(micros);
  const auto days = static_cast<int32_t>(FloorDivide(shown, kMicrosPerDay));
  // Where summer time starts at midnight, that day starts later.
  if (shown % kMicrosPerDay == 0 || ToJava(days * kMicrosPerDay) == micros) return days;
  // Only a machine that is set to UTC writes such a date.
  if (micros % kMicrosPerDay != 0) return std::nullopt;
  return FromJulianDate(static_cast<int32_t>(micros / kMicrosPerDay));
}

Result<ColumnData> JavaClock::ToNumbers(const arrow::ArrayData& values, std::string_view remedy) {
  const ColumnView view(values);
  const auto object = [&](int64_t row, Loss loss, std::string problem, std::string_view advice) {
    if (!rules_.allowed.Has(loss)) {
      return Reject({row, column_.name, ValueText(column_.type, view, row), std::move(problem),
                     std::string(advice), loss});
    }
    CountAllowed(rules_, loss, column_.name, 1);
    return Status::OK();
  };
  const bool is_date = column_.type.kind == Kind::kDate;
  numbers_.Start(view.rows());
  for (int64_t row = 0; row < view.rows(); ++row) {
    if (view.IsNull(row)) {
      numbers_.SetNull(row);
      continue;
    }
    const int64_t value = is_date ? view.Get<int32_t>(row) * kMicrosPerDay : view.Get<int64_t>(row);
    const int64_t micros = ToJava(value);
    if (const int64_t shown = FromJava(micros);
        shown != value && (!is_date || shown - value >= kMicrosPerDay)) [[unlikely]] {
      ARROW_RETURN_NOT_OK(object(
          row, Loss::kOddDates,
          fmt::format("is skipped by Java's clock in the zone {}", zone_ ? zone_->Name() : "UTC"),
          fmt::format("keep it with --map-column-java {}=String", column_.name)));
    }
    if (unit_ == Unit::kMillis && micros % 1000 != 0) [[unlikely]] {
      ARROW_RETURN_NOT_OK(object(row, Loss::kFractions,
                                 "is finer than the milliseconds that Sqoop's types hold", remedy));
    }
    numbers_.Set(row, unit_ == Unit::kMillis ? FloorDivide(micros, 1000) : micros);
  }
  return numbers_.Finish(view.rows());
}

Result<ColumnData> JavaClock::FromNumbers(const arrow::ArrayData& numbers) {
  const ColumnView view(numbers);
  const auto reject = [&](int64_t row, std::string problem, std::string remedy) {
    values_.SetNull(row);
    return Reject({row, column_.name, std::to_string(view.Get<int64_t>(row)), std::move(problem),
                   std::move(remedy), std::nullopt});
  };
  const int64_t most = kMostMicros / static_cast<int64_t>(unit_);
  values_.Start(view.rows());
  for (int64_t row = 0; row < view.rows(); ++row) {
    const auto number = view.Get<int64_t>(row);
    if (view.IsNull(row)) {
      values_.SetNull(row);
    } else if (number > most || number < -most) {
      ARROW_RETURN_NOT_OK(reject(row, "is beyond the years 1 to 9999", "load it as a number"));
    } else if (const int64_t micros = number * static_cast<int64_t>(unit_);
               column_.type.kind != Kind::kDate) {
      values_.Set(row, FromJava(micros));
    } else if (const std::optional<int32_t> days = DateAt(micros)) {
      values_.Set(row, *days);
    } else {
      ARROW_RETURN_NOT_OK(
          reject(row, "is not the start of a day, in milliseconds",
                 "set TZ to the zone in which Sqoop wrote the file, or use a timestamp column"));
    }
  }
  return values_.Finish(view.rows());
}

}  // namespace ladle

// Java's old date classes hold a point in time, and show it in the zone of the machine. They count
// the days before 1582-10-15 on the Julian calendar. Sqoop's files hold those points.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "values/batch.h"
#include "values/rules.h"

namespace ladle {

// These keep a value's year, month and day. A Julian leap day such as 1500-02-29 rolls over.
int32_t FromJulianDate(int32_t days);
int64_t FromJulianTimestamp(int64_t micros);

// Whether Spark wrote a file's times on that calendar. `note` looks a key up in its metadata.
using FindNote = std::function<std::optional<std::string>(const std::string& key)>;
bool HasSparksJulianDates(const FindNote& note, bool of_int96 = false);

// Turns a column of dates or times into Java's numbers, as kInt64, and back. For one thread.
class JavaClock {
 public:
  enum class Unit : int64_t { kMillis = 1000, kMicros = 1 };

  // No `zone` means UTC.
  JavaClock(Column column, std::optional<TimeZone> zone, Unit unit, Rules rules);

  // The values must be ordinary. `remedy` is for one that is finer than the unit.
  Result<ColumnData> ToNumbers(const arrow::ArrayData& values, std::string_view remedy);
  Result<ColumnData> FromNumbers(const arrow::ArrayData& numbers);
  // One value, in microseconds.
  int64_t FromJava(int64_t micros);

 private:
  int64_t ToJava(int64_t wall_clock);
  std::optional<int32_t> DateAt(int64_t micros);

  Column column_;
  std::optional<TimeZone> zone_;
  int64_t standard_offset_ = 0;
  Unit unit_;
  Rules rules_;
  ColumnBuilder numbers_{Type::Of(Kind::kInt64)};
  ColumnBuilder values_;
};

}  // namespace ladle

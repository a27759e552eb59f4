// What the numbers mean that a Parquet file holds for dates and times. That depends on its writer.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "base/status.h"
#include "values/time_zone.h"

namespace parquet {
class FileMetaData;
}

namespace ladle {

struct ParquetClocks {
  static Result<ParquetClocks> Of(const parquet::FileMetaData& footer,
                                  const TimeZone& session_zone);

  // From the microseconds of an INT96 to a wall-clock time. Empty if they are one already.
  std::function<int64_t(int64_t)> Int96ToWallClock() const;

  // Hive and Spark store an INT96 timestamp in UTC, and Hive shows it in the zone that the footer
  // records, or else in the session's. Nothing means that the values are wall-clock times already,
  // as from Impala and Ladle.
  std::optional<TimeZone> int96_zone;
  // Real Sqoop's milliseconds are on the clock of its machine, and so are those of files that were
  // appended to its own. Nothing is UTC.
  std::optional<TimeZone> millis_zone;
  // Whether these count the days before 1582-10-15 on the Julian calendar.
  bool julian_dates = false;
  bool julian_timestamps = false;
  bool julian_int96 = false;
};

}  // namespace ladle

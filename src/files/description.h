// What a file says of itself.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "base/status.h"
#include "files/data_file.h"
#include "files/format.h"
#include "values/time_zone.h"
#include "values/type.h"

namespace ladle {

// A writer that is given these makes more files of the kind.
struct Description {
  Format format;
  std::optional<Schema> columns;  // Nothing for a format that does not store them.
};

// Stands for a column of a type that Ladle lacks, which is `declared`.
inline Column UnreadableColumn(std::string name, std::string declared) {
  return {
      .name = std::move(name), .type = {.kind = Kind::kStruct}, .declared = std::move(declared)};
}
inline bool IsUnreadable(const Column& column) {
  return column.type == Type{.kind = Kind::kStruct};
}

// `text` is the answer for text. ORC that lacks names gives _col0 and so on, and `by_position`.
Result<Description> DescribeAnyFile(const DataFile& file, Format text);

// Refuses a file with a nested or an unreadable column.
Result<Description> DescribeFile(const DataFile& file, Format text);

// The zone on whose clock a file counts Sqoop's milliseconds, or "" for UTC and for none. Real
// Sqoop does not say, and is taken to have run in `own`.
Result<std::string> MillisZoneOf(const DataFile& file, const TimeZone& own);

}  // namespace ladle

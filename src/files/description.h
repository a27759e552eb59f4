// What a file says of itself.
#pragma once

#include <optional>

#include "base/status.h"
#include "files/data_file.h"
#include "files/format.h"
#include "values/type.h"

namespace ladle {

// A writer that is given these makes more files of the kind.
struct Description {
  Format format;
  std::optional<Schema> columns;  // Nothing for a format that does not store them.
};

// `text` is the answer for text.
Result<Description> DescribeAnyFile(const DataFile& file, Format text);

// Refuses a file with a nested column.
Result<Description> DescribeFile(const DataFile& file, Format text);

}  // namespace ladle

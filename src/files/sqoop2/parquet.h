// Sqoop 2's Parquet: decimals are strings, and dates and times are milliseconds on Java's clock. An
// Avro schema in the footer says which are which.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "base/status.h"
#include "engine/connector.h"
#include "files/data_file.h"
#include "values/rules.h"

namespace ladle::sqoop2_files {

// How dates and times are stored.
enum class Times {
  kMillis,         // A value that they cannot hold is refused.
  kMillisAtFirst,  // It is a failure that NeedsExactTimes() knows.
  kExact,          // In Parquet's own types.
};

// Nothing if the file has no dates or times.
Result<std::optional<Times>> TimesOf(const DataFile& file);

// Whether the job should start over with Times::kExact.
bool NeedsExactTimes(const Status& status);

Result<std::unique_ptr<Writer>> OpenParquetWriter(const Location& file, std::string_view table,
                                                  Times times, Codec codec, const Schema& schema,
                                                  const Rules& rules);

// These two take any Parquet file with flat columns.
Result<Schema> ParquetColumns(const DataFile& file);
// Matches by name if it can, and else by position.
Result<std::unique_ptr<Reader>> OpenParquetReader(const FileRange& range, const Schema& schema,
                                                  const Rules& rules);

}  // namespace ladle::sqoop2_files

#pragma once

#include <memory>
#include <optional>
#include <span>

#include "base/status.h"
#include "engine/connector.h"
#include "files/data_file.h"
#include "files/parquet/clocks.h"
#include "values/rules.h"
#include "values/time_zone.h"

namespace ladle {

// OpenFileReader() for Parquet, for flat columns. A range holds the row groups that start in it, so
// a file may be cut anywhere.
Result<std::unique_ptr<Reader>> OpenParquetReader(const FileRange& range, const Schema& schema,
                                                  std::span<const int> wanted, const Rules& rules,
                                                  const Parquet& format = {});

// About how much memory a reader of all the file's columns takes at most.
Result<int64_t> ParquetReaderBytes(const DataFile& file);

// The columns as the footer types them. Only an INT96 has the unit of seconds.
Result<std::shared_ptr<arrow::Schema>> StoredSchema(const DataFile& file);

// As the footer has it. Empty unless the file was written through Avro.
Result<std::string> AvroSchemaOf(const DataFile& file);

Status EncryptedParquet(const DataFile& file);

struct ParquetFooter {
  std::shared_ptr<arrow::Schema> stored;  // As StoredSchema() gives it.
  ParquetClocks clocks;
  // Old writers, Sqoop among them, compare bytes as signed for a row group's bounds. Those of
  // strings and decimals are then wrong.
  bool has_wrong_bounds = false;
  bool suits_duckdb = true;  // Whether its reader can take the file.
};

Result<ParquetFooter> ReadParquetFooter(const DataFile& file, const TimeZone& session_zone);

}  // namespace ladle

// Parquet is left to DuckDB's own reader, which skips row groups by a query's filters.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "files/data_file.h"
#include "files/parquet/reader.h"
#include "hive/embedded/context.h"

namespace ladle::hive::embedded {

struct ParquetFile {
  DataFile file;
  std::string partition;
  Format format;
  ParquetFooter footer = {};
};

// Reads the footers. Takes out of `files`, and returns, those that are for Ladle's own reader.
Result<std::vector<ParquetFile>> SortOutParquet(const Context& context, const Table& table,
                                                std::vector<ParquetFile>& files);

// SELECT statements that between them give the files' rows, with the table's columns and then its
// keys, and the URL of the file if that is asked for. Each file is read by its own schema: a column
// takes the field of its name, or is NULL.
Result<std::vector<std::string>> ScanParquet(const Context& context, const Table& table,
                                             std::span<const ParquetFile> files,
                                             bool with_file_name);

}  // namespace ladle::hive::embedded

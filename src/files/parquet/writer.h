#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/status.h"
#include "engine/connector.h"
#include "files/format.h"
#include "fs/file_systems.h"
#include "values/rules.h"

namespace ladle {

// For a footer.
using Notes = std::map<std::string, std::string>;

// OpenFileWriter() for Parquet. A row group waits in memory until it is whole, so all open writers
// of the process share one budget: the more there are, the smaller their groups.
Result<std::unique_ptr<Writer>> OpenParquetWriter(const Location& file, const Parquet& format,
                                                  Codec codec, const Schema& schema,
                                                  const Rules& rules, const Notes& notes = {});

}  // namespace ladle

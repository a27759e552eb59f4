#pragma once

#include <memory>
#include <span>

#include "base/status.h"
#include "engine/connector.h"
#include "files/data_file.h"
#include "files/description.h"
#include "values/rules.h"

namespace ladle {

// OpenFileReader() for ORC. A range holds the stripes that start in it, so a file may be cut
// anywhere. Only the wanted columns' bytes are read.
Result<std::unique_ptr<Reader>> OpenOrcReader(const FileRange& range, const Orc& format,
                                              const Schema& schema, std::span<const int> wanted,
                                              const Rules& rules);

// As DescribeAnyFile().
Result<Description> DescribeOrc(const DataFile& file);

// About how much memory a reader of all the file's columns takes, dictionaries aside.
Result<int64_t> OrcReaderBytes(const DataFile& file);

}  // namespace ladle

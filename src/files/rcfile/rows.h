// The rows of RCFiles. The functions are as OpenFileReader() and OpenFileWriter().
#pragma once

#include <memory>
#include <span>

#include "base/status.h"
#include "engine/connector.h"
#include "files/data_file.h"

namespace ladle::rcfile {

// Columns go by position, and those that a file lacks are NULL.
Result<std::unique_ptr<Reader>> OpenReader(const FileRange& range, const RcFile& format,
                                           const Schema& schema, std::span<const int> wanted,
                                           const Rules& rules);
Result<std::unique_ptr<Writer>> OpenWriter(const Location& file, const RcFile& format, Codec codec,
                                           const Schema& schema, const Rules& rules);

}  // namespace ladle::rcfile

#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "engine/connector.h"
#include "files/data_file.h"
#include "files/text/sqoop2_text.h"
#include "files/text/window.h"

namespace ladle::text {

// As OpenFileReader().
Result<std::unique_ptr<Reader>> OpenReader(const FileRange& range, const SqoopText& format,
                                           const Schema& schema, std::vector<int> wanted,
                                           const Rules& rules);
Result<std::unique_ptr<Reader>> OpenReader(const FileRange& range, const HiveText& format,
                                           const Schema& schema, std::vector<int> wanted,
                                           const Rules& rules);
// Reads all columns, from the start of the file. `unpack` may be empty.
Result<std::unique_ptr<Reader>> OpenReader(const FileRange& range, const Sqoop2Text& format,
                                           const Schema& schema, const Rules& rules, Unpack unpack);

}  // namespace ladle::text

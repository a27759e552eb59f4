#pragma once

#include <memory>

#include "fs/hdfs/connection.h"

namespace ladle::hdfs {

// Reads that follow on from one another are served from one stream, which runs ahead of them.
Result<InputFile> OpenInput(const std::shared_ptr<Connection>& connection, const Location& file);

}  // namespace ladle::hdfs

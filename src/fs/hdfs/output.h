#pragma once

#include <memory>

#include "fs/hdfs/connection.h"

namespace ladle::hdfs {

// kCreateNew fails with AlreadyExists if the name is taken.
enum class WriteMode { kCreate, kCreateNew, kAppend };

// The data is sent while the caller works on. After a failure that passes, it goes on from where
// the file then ends.
Result<OutputFile> OpenOutput(std::shared_ptr<Connection> connection, const Location& file,
                              WriteMode mode);

}  // namespace ladle::hdfs

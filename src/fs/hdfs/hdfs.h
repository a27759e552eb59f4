#pragma once

#include <memory>

#include "fs/remote.h"

namespace ladle::hdfs {

// HDFS over its own protocol.
Result<std::shared_ptr<FileSystem>> OpenFileSystem(const Remote& remote);

}  // namespace ladle::hdfs

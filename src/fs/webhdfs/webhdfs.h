#pragma once

#include <memory>

#include "fs/remote.h"

namespace ladle::webhdfs {

// HDFS over HTTP: from its NameNodes and DataNodes, or through HttpFS.
Result<std::shared_ptr<FileSystem>> OpenFileSystem(const Remote& remote);

}  // namespace ladle::webhdfs

#pragma once

#include <memory>

#include "fs/remote.h"

namespace ladle::s3 {

// A bucket, laid out as Hadoop's s3a has it: a directory is there if a key starts with its path and
// a slash, and an empty object of just that name marks one that may hold nothing.
Result<std::shared_ptr<FileSystem>> OpenFileSystem(const Remote& remote);

}  // namespace ladle::s3

#pragma once

#include <memory>

#include "fs/file_system.h"

namespace ladle {

// This machine's files, the embedded file system's among them.
std::shared_ptr<FileSystem> LocalFileSystem();

}  // namespace ladle

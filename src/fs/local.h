#pragma once

#include <memory>

#include "fs/file_system.h"

namespace ladle {

// This machine's files, the embedded file system's among them.
std::shared_ptr<FileSystem> LocalFileSystem();

// Its Create(), for a copy from a server. A large one goes through the same few pages of the
// kernel's cache, as fresh pages can cost more than all the rest of the copy.
Result<OutputFile> CreateDownload(const Location& file);

}  // namespace ladle

#pragma once

#include <memory>

#include "fs/file_system.h"

namespace ladle {

// Takes whatever is written to it, and keeps nothing: every path is an empty file, and none can be
// read. A rehearsal stages there, so that it runs the writers of a real run.
std::shared_ptr<FileSystem> MakeDiscardingFileSystem();

// `file`, on such a file system.
Location Nowhere(Location file);

// As the first, but the file that was created last stays in memory, to be read once it is closed.
std::shared_ptr<FileSystem> MakeOneFileSystem();

}  // namespace ladle

#pragma once

#include <string>

#include "base/status.h"
#include "fs/file_system.h"

namespace ladle {

// The whole of a password, a key store or a schema, on any file system. A local one may be a pipe.
Result<std::string> ReadWhole(const Location& file);

}  // namespace ladle

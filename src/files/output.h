// Writes small files.
#pragma once

#include <string_view>

#include "base/status.h"
#include "fs/file_system.h"

namespace ladle {

// Creates or empties `file`, whose directory must exist.
Status WriteWhole(const Location& file, std::string_view bytes);

// Writes under a hidden name and then renames, so that nobody finds a part of the file.
Status ReplaceWhole(const Location& file, std::string_view bytes);

}  // namespace ladle

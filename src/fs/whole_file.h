// Small files, on any file system.
#pragma once

#include <string>
#include <string_view>

#include "fs/file_system.h"

namespace ladle {

// As ReadSmallFile(), with its limit.
Result<std::string> ReadWhole(const Location& file);

// Creates or empties `file`, whose directory must exist.
Status WriteWhole(const Location& file, std::string_view bytes);

// Writes under a hidden name and then renames, so that nobody finds a part of the file.
Status ReplaceWhole(const Location& file, std::string_view bytes);

}  // namespace ladle

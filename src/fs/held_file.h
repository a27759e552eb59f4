// Keeps a local file readable as it is now, whatever then takes its name.
#pragma once

#include <string>

#include "fs/file_system.h"

namespace ladle {

// From now on, opening or looking at `file`, or a copy of it, reaches what it is at present. False
// for a file on a server, and when the process has too many files open.
bool Hold(Location& file);

// The path by which another library can open a local file, held or not.
std::string DirectPath(const Location& file);

}  // namespace ladle

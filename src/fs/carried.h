// Places as they travel to a task. Each takes along the settings and keys of its file system.
#pragma once

#include <vector>

#include "base/archive.h"
#include "fs/file_system.h"

namespace ladle {

// Refuses a place that the processes of other hosts cannot reach.
Status CheckShared(const Location& place);

void Carry(Archive& archive, Location& place);

// The files and directories that this process has made at places that it unpacked, since it last
// asked.
std::vector<Location> TakeMadePlaces();

}  // namespace ladle

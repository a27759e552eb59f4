// Asks about many places in few round trips.
#pragma once

#include <span>
#include <vector>

#include "fs/file_system.h"

namespace ladle {

bool AnyRemote(std::span<const Location> places);

// Location::Stat() of each. It lists a remote directory that holds many of them.
Result<std::vector<Entry>> StatEach(std::span<const Location> places);

}  // namespace ladle

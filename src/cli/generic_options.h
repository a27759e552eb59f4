// Hadoop's own options, which come before those of each of its tools: -D, -conf, -fs and the like.
#pragma once

#include <string_view>

#include "base/status.h"
#include "cli/commands.h"
#include "fs/hadoop_configuration.h"

namespace ladle {

bool IsGenericOption(std::string_view word);

// Takes them from the front of `words`, and gives the properties that they set. Those that ship
// files to a cluster's tasks, or name its scheduler, set none.
Result<Properties> TakeGenericOptions(Arguments& words);

}  // namespace ladle

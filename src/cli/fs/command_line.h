#pragma once

#include "base/status.h"
#include "cli/commands.h"

namespace ladle {

// Whether FsCommand() would understand the words. It runs nothing.
Status CheckFsCommand(Arguments arguments);

}  // namespace ladle

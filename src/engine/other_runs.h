// What --resume needs to know of the runs in the store. run.cc has the code, and cleans up after no
// run that has receipts there.
#pragma once

#include <stop_token>
#include <string_view>

#include "engine/run.h"

namespace ladle {

// Lets other processes see that `run` lives, even if it stages nothing.
Status Announce(Run& run);

// Another command may be looking at a dead run too, so one that `waits` asks again for a moment.
Result<bool> IsAlive(const Journal& journal, std::string_view run_id, bool waits);

// If the run is dead, finishes its commit and cleans up after it, on whichever servers.
Status SettleRun(const Journal& journal, std::string_view run_id, const std::stop_token& stop);

}  // namespace ladle

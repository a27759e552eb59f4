#pragma once

#include <vector>

#include "engine/transfer.h"

namespace ladle {

// The RunSplits of one process.
Result<std::vector<Receipt>> RunOnThreads(const PlannedTransfer& plan);

}  // namespace ladle

// Failures that say more about trying again than Transient() does.
#pragma once

#include "base/status.h"

namespace ladle {

// A transient failure for which doing a split again is no cure, so that the job must start over.
Status SnapshotIsGone(const Status& cause);
bool IsSnapshotGone(const Status& status);

// No connection could be made. That is worth waiting out only if an earlier one could.
Status Unreachable(const Status& failure);
bool IsUnreachable(const Status& status);

}  // namespace ladle

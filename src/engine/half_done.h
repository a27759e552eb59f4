#pragma once

#include "base/status.h"

namespace ladle {

// Marks the failure of a step that has changed its target all the same, as when the disk fails
// after a rename. Its commit can no longer be called off.
Status HalfDone(const Status& failure);
bool IsHalfDone(const Status& status);

}  // namespace ladle

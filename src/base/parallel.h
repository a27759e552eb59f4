#pragma once

#include <cstddef>
#include <functional>

#include "base/status.h"

namespace ladle {

// For calls that mostly wait for a server. Calls `work` with each number below `count`, several at
// once, and begins no more after a failure. A call from within `work` takes one at a time.
Status InParallel(size_t count, const std::function<Status(size_t)>& work);

// InParallel() if `waits`, and otherwise in order.
Status ForEachIndex(size_t count, bool waits, const std::function<Status(size_t)>& work);

}  // namespace ladle

#pragma once

#include "store/store.h"

namespace ladle {

// Removes the lock files that killed processes had made for themselves.
void RemoveStrayLocks(const Store& store);

}  // namespace ladle

#pragma once

#include "base/status.h"

namespace ladle {

// Marks a server's answer that the user lacks a permission.
Status Denied(const Status& failure);
bool IsDenied(const Status& status);

}  // namespace ladle

#pragma once

#include "hive/functions/call.h"

namespace ladle::hive {

// trunc() of a number.
Result<Expression> TruncateNumber(Call& call);

}  // namespace ladle::hive

#pragma once

#include <cstdint>

#include "hive/functions/call.h"
#include "values/interval.h"

namespace ladle::hive {

// a + b or a - b, where one of them is a date, a timestamp or an interval.
Result<Expression> TimeArithmetic(Call& call);

// year(), hour() and their like, of an interval.
Result<Expression> IntervalField(Call& call);

// Needs kPrintRoom, and returns the end.
char* PrintInterval(char* out, int64_t value, Interval counts);

}  // namespace ladle::hive

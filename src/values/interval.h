// HiveQL's two kinds of interval. They occur in queries only, as a kTime whose precision says what
// it counts.
#pragma once

#include "values/type.h"

namespace ladle {

enum class Interval { kNone, kMicroseconds, kMonths };

inline Type IntervalType(Interval counts) {
  return {.kind = Kind::kTime, .precision = static_cast<int>(counts)};
}

inline Interval IntervalOf(const Type& type) {
  return type.kind == Kind::kTime ? static_cast<Interval>(type.precision) : Interval::kNone;
}

}  // namespace ladle

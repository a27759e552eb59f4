// What PostgreSQL's binary forms have in common.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "base/unaligned.h"
#include "values/datetime.h"

namespace ladle::postgres {

// A signature, no flags and no extension. Each row is then a count of fields, and each field a
// length and its bytes.
inline constexpr std::string_view kCopyHeader{"PGCOPY\n\xFF\r\n\0\0\0\0\0\0\0\0\0", 19};
inline constexpr std::string_view kCopyTrailer = "\xFF\xFF";
inline constexpr int32_t kNullLength = -1;

// The server counts from 2000-01-01.
inline constexpr int32_t kEpochDays = 10'957;
inline constexpr int64_t kEpochMicros = kEpochDays * kMicrosPerDay;

// The server's infinite dates and timestamps are the ends of the range, as are Ladle's.
template <typename T>
constexpr bool IsInfinite(T value) {
  return value == std::numeric_limits<T>::min() || value == std::numeric_limits<T>::max();
}

// A numeric is four 16-bit words, then digits in base 10,000: how many there are, the power of the
// first, the sign, and the scale to show.
inline constexpr int kNumericHeaderBytes = 8;
inline constexpr int kNumericBase = 10'000;
inline constexpr uint16_t kNumericNegative = 0x4000;
inline constexpr uint16_t kNumericNaN = 0xC000;

}  // namespace ladle::postgres

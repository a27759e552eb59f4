// The forms that values take in MySQL's binary protocol.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <string_view>

#include "base/unaligned.h"
#include "values/datetime.h"

namespace ladle::mysql {

static_assert(std::endian::native == std::endian::little, "the protocol's numbers are copied");

// Each packet starts with its size in three bytes, and its number.
inline constexpr size_t kPacketHeaderBytes = 4;

// May read past the end of `bytes`.
template <typename T>
T Load(std::string_view bytes) {
  return LoadBytes<T>(std::to_address(bytes.begin()));
}

inline uint64_t BigEndian(std::string_view bytes) {
  uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

// Takes a length and that many bytes. If they pass `end` it gives none, and leaves `at` after it.
// Nine bytes at `at` must be readable.
inline std::string_view TakeSized(const char*& at, const char* end) {
  uint64_t size = static_cast<uint8_t>(*at++);
  if (size > 250) [[unlikely]] {
    const int width = size == 252 ? 2 : size == 253 ? 3 : 8;
    size = LoadBytes<uint64_t>(at) & (~uint64_t{0} >> (64 - 8 * width)) & (~uint64_t{0} >> 1);
    at += width;
  }
  if (static_cast<int64_t>(size) > end - at) [[unlikely]] {
    at = end + 1;
    return {end, end};
  }
  at += size;
  return {at - size, size};
}

// Needs nine bytes of room.
inline char* StoreSize(char* out, size_t size) {
  if (size <= 250) return StoreBytes(out, static_cast<uint8_t>(size));
  if (size <= 0xffff) return StoreBytes(StoreBytes(out, uint8_t{252}), static_cast<uint16_t>(size));
  return StoreBytes(StoreBytes(out, uint8_t{254}), uint64_t{size});
}

// A DATE, DATETIME or TIMESTAMP. The server leaves out the parts at the end that are zero.
struct WireDateTime {
  CivilDate date{0, 0, 0};
  int64_t time_micros = 0;

  explicit WireDateTime(std::string_view bytes) {
    const auto* b = reinterpret_cast<const uint8_t*>(bytes.data());
    if (bytes.size() >= 4) date = {Load<uint16_t>(bytes), b[2], b[3]};
    if (bytes.size() >= 7) time_micros = (b[4] * 3600 + b[5] * 60 + b[6]) * kMicrosPerSecond;
    if (bytes.size() >= 11) time_micros += LoadBytes<uint32_t>(bytes.data() + 7);
  }

  bool is_zero() const { return (date.year | date.month | date.day | time_micros) == 0; }
};

// A TIME is a sign, days, hours, minutes, seconds and microseconds.
inline int64_t WireTime(std::string_view bytes) {
  if (bytes.size() < 8) return 0;
  const auto* b = reinterpret_cast<const uint8_t*>(bytes.data());
  int64_t micros = LoadBytes<uint16_t>(bytes.data() + 1) * kMicrosPerDay +
                   (b[5] * 3600 + b[6] * 60 + b[7]) * kMicrosPerSecond;
  if (bytes.size() >= 12) micros += LoadBytes<uint32_t>(bytes.data() + 8);
  return b[0] != 0 ? -micros : micros;
}

}  // namespace ladle::mysql

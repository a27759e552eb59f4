// Numbers at any address. They are in the machine's own byte order, unless the name says otherwise.
#pragma once

#include <bit>
#include <cstring>
#include <type_traits>

namespace ladle {

template <typename T>
T LoadBytes(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof(T));
  return value;
}

// Returns the end.
template <typename T>
char* StoreBytes(char* out, T value) {
  std::memcpy(out, &value, sizeof(T));
  return out + sizeof(T);
}

// Loads a value, and moves `at` past it.
template <typename T>
T Take(const char*& at) {
  at += sizeof(T);
  return LoadBytes<T>(at - sizeof(T));
}

template <typename T>
T SwapBytes(T value) {
  static_assert(std::is_integral_v<T> && std::endian::native == std::endian::little);
  if constexpr (sizeof(T) == 1) return value;
  if constexpr (sizeof(T) == 2) return __builtin_bswap16(value);
  if constexpr (sizeof(T) == 4) return __builtin_bswap32(value);
  if constexpr (sizeof(T) == 8) return __builtin_bswap64(value);
}

template <typename T>
T LoadBigEndian(const char* at) {
  return SwapBytes(LoadBytes<T>(at));
}

// Returns the end.
template <typename T>
char* StoreBigEndian(char* out, T value) {
  return StoreBytes(out, SwapBytes(value));
}

}  // namespace ladle

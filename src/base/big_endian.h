// Taking things from the front of bytes in Java's order. Each takes what there is, if that is less.
#pragma once

#include <cstdint>
#include <string_view>

namespace ladle {

inline std::string_view TakeBytes(std::string_view& bytes, size_t count) {
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(taken.size());
  return taken;
}

inline uint32_t TakeBigEndian(std::string_view& bytes, size_t width) {
  uint32_t number = 0;
  for (const unsigned char byte : TakeBytes(bytes, width)) number = number << 8 | byte;
  return number;
}

// One that follows its length.
inline std::string_view TakeArray(std::string_view& bytes, size_t width) {
  return TakeBytes(bytes, TakeBigEndian(bytes, width));
}

}  // namespace ladle

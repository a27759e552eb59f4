// Numbers and arrays in Java's order of bytes. Each Take function takes what there is, if that is
// less.
#pragma once

#include <cstdint>
#include <string>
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

inline std::string BigEndian(uint32_t number) {
  std::string bytes;
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

inline std::string WithLength(std::string_view bytes) {
  return BigEndian(bytes.size()).append(bytes);
}

}  // namespace ladle

// How Hadoop's Writables lay out numbers and strings.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/unaligned.h"

namespace ladle::writables {

inline constexpr size_t kLongestVint = 9;

// A small number is its own byte. Otherwise that byte gives the sign, and how many more follow.
inline char* PutVint(char* out, int64_t value) {
  if (value >= -112 && value <= 127) {
    *out = static_cast<char>(value);
    return out + 1;
  }
  const auto bits = static_cast<uint64_t>(value < 0 ? ~value : value);
  const int size = (static_cast<int>(std::bit_width(bits)) + 7) / 8;
  *out++ = static_cast<char>((value < 0 ? -120 : -112) - size);
  for (int i = size - 1; i >= 0; --i) *out++ = static_cast<char>(bits >> (8 * i));
  return out;
}

inline void AppendVint(std::string& out, int64_t value) {
  char bytes[kLongestVint];
  out.append(bytes, PutVint(bytes, value));
}

inline void AppendInt(std::string& out, int32_t value) {
  char bytes[sizeof value];
  out.append(bytes, StoreBigEndian(bytes, value));
}

inline void AppendText(std::string& out, std::string_view text) {
  AppendVint(out, std::ssize(text));
  out += text;
}

// Each of these takes a value from the front of `bytes`, and gives nothing if they end too soon.

template <typename T>
std::optional<T> TakeFixed(std::string_view& bytes) {
  if (bytes.size() < sizeof(T)) return std::nullopt;
  bytes.remove_prefix(sizeof(T));
  return LoadBigEndian<T>(bytes.data() - sizeof(T));
}

inline std::optional<int64_t> TakeVint(std::string_view& bytes) {
  const std::optional<int8_t> first = TakeFixed<int8_t>(bytes);
  if (!first || *first >= -112) return first;
  const bool negative = *first < -120;
  const size_t size = (negative ? -120 : -112) - *first;
  if (bytes.size() < size) return std::nullopt;
  uint64_t bits = 0;
  for (const char byte : bytes.substr(0, size)) bits = bits << 8 | static_cast<uint8_t>(byte);
  bytes.remove_prefix(size);
  return static_cast<int64_t>(negative ? ~bits : bits);
}

inline std::optional<std::string_view> TakeRun(std::string_view& bytes,
                                               std::optional<int64_t> size) {
  if (!size || *size < 0 || *size > std::ssize(bytes)) return std::nullopt;
  bytes.remove_prefix(*size);
  return std::string_view(bytes.data() - *size, *size);
}

// A Text, and a BytesWritable.
inline std::optional<std::string_view> TakeText(std::string_view& bytes) {
  return TakeRun(bytes, TakeVint(bytes));
}
inline std::optional<std::string_view> TakeBytes(std::string_view& bytes) {
  return TakeRun(bytes, TakeFixed<int32_t>(bytes));
}

}  // namespace ladle::writables

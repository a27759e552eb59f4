// Bytes as text, and text in other character sets.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"

struct UConverter;

namespace ladle::hive {

inline constexpr std::string_view kUpperHexDigits = "0123456789ABCDEF";
inline constexpr std::string_view kLowerHexDigits = "0123456789abcdef";

// Replaces `out`, and returns it.
std::string_view ToHex(std::string_view bytes, std::string_view digits, std::string& out);

// For one thread, and so are its copies.
class Charset {
 public:
  static Result<Charset> Compile(std::string_view name);

  // Good until the next call. Nothing for what does not convert.
  std::optional<std::string_view> Encode(std::string_view utf8);
  std::optional<std::string_view> Decode(std::string_view bytes);

  // The same, with U+FFFD for what does not convert.
  std::string_view DecodeLeniently(std::string_view bytes);

 private:
  std::optional<std::string_view> Convert(std::string_view from, bool encodes);

  std::shared_ptr<UConverter> converter_;
  bool is_utf8_ = false;
  bool is_utf16_ = false;
  std::string out_;
};

}  // namespace ladle::hive

#include "cli/hbase/escapes.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <fmt/format.h>

#include "base/strings.h"

namespace ladle::hbase {
namespace {

constexpr size_t kEscapeBytes = 4;

bool StartsWithEscape(std::string_view text) {
  return text.size() >= kEscapeBytes && text.starts_with("\\x") &&
         std::ranges::all_of(text.substr(2, 2), [](unsigned char c) { return std::isxdigit(c); });
}

// Of a character that starts so.
size_t LengthOf(unsigned char lead) {
  return lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
}

// A terminal obeys those from U+0080 to U+009F too.
bool IsControl(std::string_view character) {
  return character < " " || character == "\x7F" ||
         (character >= "\xC2\x80" && character < "\xC2\xA0");
}

}  // namespace

std::string Escaped(std::string_view bytes, Controls controls) {
  const auto is_plain = [](char c) { return c >= ' ' && c < 0x7F && c != '\\'; };
  std::string text;
  while (true) {
    const size_t plain = std::ranges::find_if_not(bytes, is_plain) - bytes.begin();
    text += bytes.substr(0, plain);
    bytes.remove_prefix(plain);
    if (bytes.empty()) return text;
    const std::string_view character = bytes.substr(0, LengthOf(bytes[0]));
    if (IsUtf8(character) && !StartsWithEscape(bytes) &&
        (controls == Controls::kKept || !IsControl(character))) {
      text += character;
      bytes.remove_prefix(character.size());
    } else {
      text += fmt::format("\\x{:02X}", static_cast<unsigned char>(bytes[0]));
      bytes.remove_prefix(1);
    }
  }
}

std::string Unescaped(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    unsigned char byte = text[0];
    const bool is_escape = StartsWithEscape(text);
    if (is_escape) std::from_chars(text.data() + 2, text.data() + kEscapeBytes, byte, 16);
    bytes += static_cast<char>(byte);
    text.remove_prefix(is_escape ? kEscapeBytes : 1);
  }
  return bytes;
}

}  // namespace ladle::hbase

#include "files/display/formats.h"

#include <array>

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include "values/numbers.h"

namespace ladle::display {
namespace {

void AppendCharacter(UChar32 character, std::string& out) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  if (character > 0xFFFF) {
    out += fmt::format("\\u{:04X}\\u{:04X}", int{U16_LEAD(character)}, int{U16_TRAIL(character)});
  } else if (character >= 0x80) {
    std::array<char, U8_MAX_LENGTH> bytes{};
    size_t size = 0;
    U8_APPEND_UNSAFE(bytes, size, character);
    out.append(bytes.data(), size);
  } else if (character >= ' ' && character != '"' && character != '\\') {
    out += static_cast<char>(character);
  } else if (const size_t at = kEscaped.find(static_cast<char>(character)); at != kEscaped.npos) {
    (out += '\\') += kLetters[at];
  } else {
    out += fmt::format("\\u{:04X}", character);
  }
}

}  // namespace

Status PassOn(std::string& text, const TakePiece& take) {
  constexpr size_t kEnoughBytes = size_t{128} * 1024;
  if (text.size() < kEnoughBytes) return Status::OK();
  ARROW_RETURN_NOT_OK(take(text));
  text.clear();
  return Status::OK();
}

void AppendJsonString(std::string_view utf8, std::string& out) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(utf8.data());
  const auto size = static_cast<int32_t>(utf8.size());
  out += '"';
  for (int32_t at = 0; at < size;) {
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(bytes, at, size, character);  // NOLINT(bugprone-inc-dec-in-conditions)
    AppendCharacter(character, out);
  }
  out += '"';
}

void AppendJsonBytes(std::string_view bytes, std::string& out) {
  out += '"';
  for (const char byte : bytes) AppendCharacter(static_cast<uint8_t>(byte), out);
  out += '"';
}

void AppendJsonNumber(std::string_view number, std::string& out) {
  if (number.find_first_of("NI") == number.npos) {
    out += number;
  } else {
    AppendJsonString(number, out);
  }
}

template <typename T>
std::string FloatingText(T value) {
  std::array<char, kPrintRoom> room;
  return {room.data(), PrintFloating(room.data(), value)};
}

template std::string FloatingText(float);
template std::string FloatingText(double);

}  // namespace ladle::display

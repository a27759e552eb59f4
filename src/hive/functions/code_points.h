// Characters as numbers, for the functions that ask ICU about them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <unicode/utf8.h>

#include "base/characters.h"

namespace ladle::hive {

// Takes the first character's bytes from a text that is not empty.
constexpr std::string_view TakeCharacter(std::string_view& text) {
  const std::string_view character = text.substr(0, SkipCharacters(text, 0, 1));
  text.remove_prefix(character.size());
  return character;
}

// Of a text's first character; U+FFFD if that is not UTF-8, or if there is none.
inline int32_t CodePointOf(std::string_view text) {
  int32_t code = 0xFFFD;
  size_t at = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): in ICU's macro.
  if (!text.empty()) U8_NEXT_OR_FFFD(text, at, text.size(), code);
  return code;
}

inline void AppendCodePoint(int32_t code, std::string& out) {
  char bytes[U8_MAX_LENGTH];
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  size == 1 ? out += bytes[0] : out.append(bytes, size);
}

}  // namespace ladle::hive

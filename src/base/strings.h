// Small operations on text. Letter case is ASCII's.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ladle {

std::string ToLower(std::string_view text);
std::string ToUpper(std::string_view text);
bool EqualsIgnoringCase(std::string_view a, std::string_view b);

// Without the spaces and control characters at either end, like Java's trim().
std::string_view Trim(std::string_view text);

// Keeps empty pieces, so there is always at least one.
std::vector<std::string_view> SplitOn(std::string_view text, char separator);

// Decodes %XX. Nothing if a % has no two hex digits after it.
std::optional<std::string> PercentDecode(std::string_view text);
// The same, but such a text was never encoded, and stays as it is.
std::string PercentDecodeIfEncoded(std::string_view text);

bool IsAscii(std::string_view text);
bool IsUtf8(std::string_view text);
size_t CountCharacters(std::string_view utf8);

// A user's value as a message shows it: in double quotes, cut if long, with control characters and
// bytes that are not UTF-8 escaped.
std::string Shown(std::string_view value);

// The candidate that `typed` is most likely a misspelling of, if any is close.
std::optional<std::string> Nearest(std::string_view typed, std::span<const std::string> candidates);

// Nothing if it is unset or empty.
std::optional<std::string> EnvironmentVariable(const char* name);

}  // namespace ladle

#include "base/strings.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <numeric>

#include <fmt/format.h>
#include <simdutf.h>

namespace ladle {
namespace {

char Lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
char Upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c; }
bool IsContinuationByte(char c) { return (c & 0xC0) == 0x80; }

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : a) {
    size_t diagonal = costs[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (Lower(letter) == Lower(b[j]) ? 0 : 1);
      diagonal = costs[j + 1];
      costs[j + 1] = std::min({replaced, costs[j] + 1, diagonal + 1});
    }
  }
  return costs.back();
}

}  // namespace

std::string ToLower(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), Lower);
  return lower;
}

std::string ToUpper(std::string_view text) {
  std::string upper(text);
  std::ranges::transform(upper, upper.begin(), Upper);
  return upper;
}

bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, Lower, Lower);
}

std::string_view Trim(std::string_view text) {
  const auto blank = [](unsigned char c) { return c <= ' '; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> SplitOn(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = text.find(separator); end != text.npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::optional<std::string> PercentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = text[i];
    if (byte == '%') {
      if (i + 2 >= text.size()) return std::nullopt;
      const char* digits = text.data() + i + 1;
      if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) return std::nullopt;
      i += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

std::string PercentDecodeIfEncoded(std::string_view text) {
  return PercentDecode(text).value_or(std::string(text));
}

bool IsAscii(std::string_view text) { return simdutf::validate_ascii(text.data(), text.size()); }
bool IsUtf8(std::string_view text) { return simdutf::validate_utf8(text.data(), text.size()); }

size_t CountCharacters(std::string_view utf8) {
  return utf8.size() - std::ranges::count_if(utf8, IsContinuationByte);
}

std::string Shown(std::string_view value) {
  constexpr size_t kMostBytes = 80;
  if (value.size() <= kMostBytes) return fmt::format("{:?}", value);
  size_t cut = kMostBytes;
  while (cut > kMostBytes - 3 && IsContinuationByte(value[cut])) --cut;
  return fmt::format("{:?}... ({} bytes)", value.substr(0, cut), value.size());
}

std::optional<std::string> Nearest(std::string_view typed,
                                   std::span<const std::string> candidates) {
  constexpr size_t kLongestName = 200;
  if (typed.size() > kLongestName) return std::nullopt;
  std::optional<std::string> nearest;
  size_t limit = 2 + typed.size() / 4;
  for (const std::string& candidate : candidates) {
    if (const size_t distance = EditDistance(typed, candidate); distance < limit) {
      limit = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::optional<std::string> EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace ladle

#include "hive/functions/json.h"

#include <bit>
#include <charconv>
#include <cstring>
#include <optional>

#include <fmt/format.h>
#include <simdutf.h>

#include "hive/functions/ordered_map.h"
#include "values/digits.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;

constexpr int kDeepestNesting = 1000;

// The escapes of one letter, and what they stand for.
constexpr Text kEscapeLetters = "\"\\bfnrt";
constexpr Text kEscapedBytes = "\"\\\b\f\n\r\t";

class Scanner {
 public:
  explicit Scanner(Text text) : at_(text.begin()), end_(text.end()) {}

  bool Value(Text& value, int depth) {
    SkipSpaces();
    const auto* const begin = at_;
    const auto ignore = [](Text, Text) {};
    bool is_good = false;
    switch (at_ == end_ ? '\0' : *at_) {
      case '"':
        is_good = String(value);
        break;
      case '{':
        is_good = Container('{', '}', depth + 1, ignore);
        break;
      case '[':
        is_good = Container('[', ']', depth + 1, ignore);
        break;
      default:
        is_good = Number() || (at_ == begin && (Word("true") || Word("false") || Word("null")));
    }
    value = Text(begin, at_);
    return is_good;
  }

  template <typename Visit>
  bool Container(char open, char close, int depth, const Visit& visit) {
    if (depth > kDeepestNesting || !Token(open)) return false;
    if (Token(close)) return true;
    do {
      Text name;
      Text value;
      if (open == '{' && !(String(name) && Token(':'))) return false;
      if (!Value(value, depth)) return false;
      visit(name, value);
    } while (Token(','));
    return Token(close);
  }

 private:
  void SkipSpaces() {
    while (at_ != end_ && (*at_ == ' ' || *at_ == '\n' || *at_ == '\t' || *at_ == '\r')) ++at_;
  }

  bool Take(char c) {
    if (at_ == end_ || *at_ != c) return false;
    ++at_;
    return true;
  }

  bool Token(char c) {
    if (Take(c)) return true;
    SkipSpaces();
    return Take(c);
  }

  bool Word(Text word) {
    if (!Text(at_, end_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  // Goes towards the first quote or backslash, eight bytes at a time.
  void SkipPlainBytes() {
    constexpr uint64_t kOnes = 0x0101010101010101;
    const auto zero_bytes = [](uint64_t word) { return (word - kOnes) & ~word & kOnes << 7; };
    for (uint64_t word = 0; end_ - at_ >= 8; at_ += 8) {
      std::memcpy(&word, at_, sizeof(word));
      const uint64_t found = zero_bytes(word ^ kOnes * '"') | zero_bytes(word ^ kOnes * '\\');
      if (found == 0) continue;
      at_ += std::countr_zero(found) / 8;
      return;
    }
  }

  bool String(Text& contents) {
    if (!Token('"')) return false;
    const auto* const begin = at_;
    SkipPlainBytes();
    for (; at_ != end_ && *at_ != '"'; ++at_) {
      if (*at_ != '\\') continue;
      if (++at_ == end_) return false;
    }
    contents = Text(begin, at_);
    return Take('"');
  }

  bool Digits() {
    const auto* const begin = at_;
    while (at_ != end_ && IsDigit(*at_)) ++at_;
    return at_ != begin;
  }

  bool Number() {
    Take('-');
    if (!Take('0') && !Digits()) return false;
    if (Take('.') && !Digits()) return false;
    if (!Take('e') && !Take('E')) return true;
    if (!Take('+')) Take('-');
    return Digits();
  }

  const char* at_;
  const char* end_;
};

// Takes \uXXXX, if it is there.
std::optional<char16_t> TakeCodeUnit(Text& text) {
  constexpr size_t kSize = 6;
  uint16_t unit = 0;
  if (text.size() < kSize || !text.starts_with("\\u") ||
      std::from_chars(&text[2], text.data() + kSize, unit, 16).ptr != text.data() + kSize) {
    return std::nullopt;
  }
  text.remove_prefix(kSize);
  return unit;
}

void AppendCharacter(char16_t first, Text& rest, std::string& out) {
  char16_t units[2] = {first};
  const bool is_pair = first >> 10 == 0xD800 >> 10;
  if (is_pair) units[1] = TakeCodeUnit(rest).value_or(0);
  char bytes[8];
  const size_t size = simdutf::convert_utf16_to_utf8(units, is_pair ? 2 : 1, bytes);
  out += size == 0 ? "?" : Text(bytes, size);  // As Java encodes half of a pair.
}

void AppendString(Text escaped, std::string& out) {
  std::string bytes;
  AppendJsonUnescaped(escaped, bytes);
  AppendJsonEscaped(bytes, out += '"');
  out += '"';
}

}  // namespace

bool VisitJsonArray(Text text, const JsonVisitor& visit) {
  return Scanner(text).Container('[', ']', 1, visit);
}

bool VisitJsonObject(Text text, const JsonVisitor& visit) {
  return Scanner(text).Container('{', '}', 1, visit);
}

void AppendJsonUnescaped(Text escaped, std::string& out) {
  while (true) {
    const size_t backslash = escaped.find('\\');
    out += escaped.substr(0, backslash);
    if (backslash == Text::npos) return;
    escaped.remove_prefix(backslash);
    if (const auto unit = TakeCodeUnit(escaped)) {
      AppendCharacter(*unit, escaped, out);
    } else {
      const size_t letter = kEscapeLetters.find(escaped[1]);
      out += letter == Text::npos ? escaped[1] : kEscapedBytes[letter];
      escaped.remove_prefix(2);
    }
  }
}

void AppendJsonEscaped(Text bytes, std::string& out) {
  for (const char c : bytes) {
    if (c != '"' && c != '\\' && static_cast<uint8_t>(c) >= ' ') {
      out += c;
    } else if (const size_t letter = kEscapedBytes.find(c); letter != Text::npos) {
      (out += '\\') += kEscapeLetters[letter];
    } else {
      out += fmt::format("\\u{:04x}", static_cast<int>(c));
    }
  }
}

void AppendJson(Text value, std::string& out) {
  const auto separate = [&, begin = out.size() + 1]() -> std::string& {
    return out.size() == begin ? out : out += ',';
  };
  if (value.starts_with('"')) {
    AppendString(value.substr(1, value.size() - 2), out);
  } else if (value.starts_with('[')) {
    out += '[';
    VisitJsonArray(value, [&](Text, Text item) { AppendJson(item, separate()); });
    out += ']';
  } else if (value.starts_with('{')) {
    OrderedMap<Text> members;
    VisitJsonObject(value, [&](Text name, Text member) { members.Put(name, member); });
    out += '{';
    for (const auto& [name, member] : members.entries()) {
      AppendString(name, separate());
      AppendJson(member, out += ':');
    }
    out += '}';
  } else if (IsDigit(value.back()) && value.find_first_of(".eE") != Text::npos) {
    char room[kPrintRoom];
    out.append(room, PrintFloating(room, *ParseFloating<double>(value)));
  } else {
    out += value == "-0" ? "0" : value;
  }
}

}  // namespace ladle::hive

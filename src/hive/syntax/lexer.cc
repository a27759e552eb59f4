#include "hive/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include <simdutf.h>

#include "base/strings.h"

namespace ladle::hive {
namespace {

using Sort = Token::Sort;

// Longest first.
constexpr auto kSymbols = std::to_array<std::string_view>(
    {"<=>", "<=", ">=", "<>", "!=", "==", "||", "(", ")", "[", "]", ",", ".", ";",
     ":",   "+",  "-",  "*",  "/",  "%",  "&",  "|", "^", "~", "!", "<", ">", "="});

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsNamePart(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
bool IsContinuationByte(char c) { return (c & 0xC0) == 0x80; }

size_t Skip(std::string_view text, size_t from, bool (*wanted)(char)) {
  while (from < text.size() && wanted(text[from])) ++from;
  return from;
}

// The length of the number at the front of `text`, with its suffix.
size_t NumberLength(std::string_view text) {
  const auto at = [&](size_t i) { return i < text.size() ? text[i] : '\0'; };
  const auto has_letter = [&](size_t i, char upper) { return (at(i) & ~0x20) == upper; };
  const size_t digits = Skip(text, 0, IsDigit);
  size_t end = at(digits) == '.' ? Skip(text, digits + 1, IsDigit) : digits;
  if (has_letter(end, 'E')) {
    const size_t exponent = end + (at(end + 1) == '+' || at(end + 1) == '-' ? 2 : 1);
    if (IsDigit(at(exponent))) end = Skip(text, exponent, IsDigit);
  }
  if (has_letter(end, 'B') && has_letter(end + 1, 'D')) return end + 2;
  const bool integer_suffix = has_letter(end, 'L') || has_letter(end, 'S') || has_letter(end, 'Y');
  return has_letter(end, 'D') || (end == digits && integer_suffix) ? end + 1 : end;
}

// Takes `prefix` and then exactly `count` digits from the front of `text`.
std::optional<char16_t> TakeCode(std::string_view& text, std::string_view prefix, size_t count,
                                 int base) {
  if (!text.starts_with(prefix) || text.size() < prefix.size() + count) return std::nullopt;
  const char* digits = text.data() + prefix.size();
  uint16_t code = 0;
  if (std::from_chars(digits, digits + count, code, base).ptr != digits + count)
    return std::nullopt;
  text.remove_prefix(prefix.size() + count);
  return code;
}

// Takes a \uXXXX, or the two of a surrogate pair. Java writes half a pair as "?".
bool TakeUnicodeEscape(std::string_view& text, std::string& out) {
  const auto first = TakeCode(text, "\\u", 4, 16);
  if (!first) return false;
  std::u16string units(1, *first);
  if (std::string_view rest = text; (*first & 0xFC00) == 0xD800) {
    if (const auto low = TakeCode(rest, "\\u", 4, 16); low && (*low & 0xFC00) == 0xDC00) {
      units += *low;
      text = rest;
    }
  }
  std::array<char, 8> bytes{};
  const size_t size = simdutf::convert_utf16_to_utf8(units.data(), units.size(), bytes.data());
  out += size == 0 ? "?" : std::string_view(bytes.data(), size);
  return true;
}

// `text` is what stands between the quotes, so it never ends in a lone backslash.
std::string Unescape(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    if (text[0] != '\\') {
      out += text[0];
      text.remove_prefix(1);
      continue;
    }
    if (TakeUnicodeEscape(text, out)) continue;
    const char escaped = text[1];
    if (const auto octal = escaped <= '1' ? TakeCode(text, "\\", 3, 8) : std::nullopt) {
      out += static_cast<char>(*octal);
      continue;
    }
    // Hive keeps the backslash for LIKE's wildcards, and drops it from any escape it does not know.
    if (escaped == '%' || escaped == '_') out += '\\';
    const size_t control = std::string_view("0bnrtZ").find(escaped);
    out += control == std::string_view::npos ? escaped : "\0\b\n\r\t\x1A"[control];
    text.remove_prefix(2);
  }
  return out;
}

class Lexer {
 public:
  Lexer(std::string_view text, Position start) : rest_(text), at_(start) {}

  Result<std::vector<Token>> Run() && {
    while (!rest_.empty()) ARROW_RETURN_NOT_OK(Step());
    tokens_.push_back({.at = at_});
    return std::move(tokens_);
  }

 private:
  Status Step() {
    const char first = rest_[0];
    if (first == ' ' || (first >= '\t' && first <= '\r')) return Pass(1);
    if (rest_.starts_with("--")) return Pass(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    if (rest_.starts_with("/*")) {
      const size_t end = rest_.find("*/", 2);
      return end == std::string_view::npos ? Fail("this comment has no closing */") : Pass(end + 2);
    }
    if (first == '\'' || first == '"') return TakeString();
    if (first == '`') return TakeQuotedName();
    if (IsNamePart(first)) return TakeWordOrNumber();
    return TakeSymbol();
  }

  Status TakeString() {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0]) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) return Fail("this string has no closing quote");
    return Take(Sort::kString, Unescape(rest_.substr(1, end - 1)), end + 1);
  }

  Status TakeQuotedName() {
    std::string name;
    for (size_t i = 1; i < rest_.size(); ++i) {
      if (rest_.substr(i).starts_with("``")) {
        ++i;
      } else if (rest_[i] == '`') {
        return name.empty() ? Fail("a name cannot be empty")
                            : Take(Sort::kQuotedName, ToLower(name), i + 1);
      }
      name += rest_[i];
    }
    return Fail("this name has no closing back quote");
  }

  // The longer reading wins, so 1a and 1e3x are names.
  Status TakeWordOrNumber() {
    const size_t word = Skip(rest_, 0, IsNamePart);
    const bool after_dot =
        !tokens_.empty() && tokens_.back().sort == Sort::kSymbol && tokens_.back().text == ".";
    const size_t number = IsDigit(rest_[0]) && !after_dot ? NumberLength(rest_) : 0;
    if (number >= word) return Take(Sort::kNumber, std::string(rest_.substr(0, number)), number);
    return Take(Sort::kWord, ToLower(rest_.substr(0, word)), word);
  }

  Status TakeSymbol() {
    const auto* symbol =
        std::ranges::find_if(kSymbols, [&](std::string_view s) { return rest_.starts_with(s); });
    if (symbol == kSymbols.end()) return Unexpected();
    if (*symbol == "(") {
      if (std::cmp_greater_equal(open_.size(), kMaxDepth)) return TooDeep(at_);
      open_.push_back(tokens_.size());
    } else if (*symbol == ")" && !open_.empty()) {
      tokens_[open_.back()].span = tokens_.size() - open_.back();
      open_.pop_back();
    }
    return Take(Sort::kSymbol, std::string(*symbol), symbol->size());
  }

  Status Unexpected() const {
    if (rest_.starts_with("${")) {
      const size_t end = rest_.find('}');
      return Fail(fmt::format("the variable {} has no value",
                              Shown(rest_.substr(0, end == std::string_view::npos ? 2 : end + 1))));
    }
    return Fail(fmt::format("{} cannot stand outside a string or a back-quoted name",
                            Shown(rest_.substr(0, Skip(rest_, 1, IsContinuationByte)))));
  }

  Status Take(Sort sort, std::string text, size_t length) {
    tokens_.push_back(
        {.sort = sort, .at = at_, .text = std::move(text), .written = rest_.substr(0, length)});
    return Pass(length);
  }

  Status Pass(size_t length) {
    for (const char c : rest_.substr(0, length)) {
      if (c == '\n') {
        at_ = {.line = at_.line + 1};
      } else if (!IsContinuationByte(c)) {
        ++at_.column;
      }
    }
    rest_.remove_prefix(length);
    return Status::OK();
  }

  Status Fail(std::string_view message) const { return ErrorAt(at_, ErrorCode::kOther, message); }

  std::string_view rest_;
  Position at_;
  std::vector<Token> tokens_;
  std::vector<size_t> open_;  // The parentheses that are not yet closed.
};

}  // namespace

Status TooDeep(Position at) {
  return ErrorAt(at, ErrorCode::kOther,
                 fmt::format("the statement nests more than {} levels deep; divide it", kMaxDepth));
}

Result<std::vector<Token>> Tokenize(std::string_view text, Position start) {
  return Lexer(text, start).Run();
}

}  // namespace ladle::hive

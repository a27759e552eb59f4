#include "base/java_pattern.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>
#include <vector>

#include <unicode/uniset.h>

#include "base/characters.h"
#include "base/strings.h"

namespace ladle {
namespace {

using Text = std::string_view;

// Java's names for POSIX's classes. All are ASCII's.
constexpr auto kNamedClasses = std::to_array<std::pair<Text, Text>>({
    {"Lower", "a-z"},
    {"Upper", "A-Z"},
    {"ASCII", R"(\x00-\x7f)"},
    {"Alpha", "a-zA-Z"},
    {"Digit", "0-9"},
    {"Alnum", "a-zA-Z0-9"},
    {"Punct", R"(\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e)"},
    {"Graph", R"(\x21-\x7e)"},
    {"Print", R"(\x20-\x7e)"},
    {"Blank", R"(\x20\t)"},
    {"Cntrl", R"(\x00-\x1f\x7f)"},
    {"XDigit", "0-9a-fA-F"},
    {"Space", R"(\s)"},
});

// To Java 8, \w is ASCII's but a word's edge is Unicode's.
constexpr Text kWordCharacter = R"([\p{L}\p{Nd}_])";

bool IsPunctuation(char c) { return c > ' ' && c < 0x7f && std::isalnum(c) == 0; }

// The range of a block such as InGreek, which PCRE2 does not know.
std::optional<std::string> BlockNamed(Text name) {
  if (!name.starts_with("In")) return std::nullopt;
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeSet block;
  block.applyPropertyAlias(u"Block", icu::UnicodeString::fromUTF8(name.substr(2)), status);
  if (U_FAILURE(status) != 0 || block.getRangeCount() != 1) return std::nullopt;
  return fmt::format(R"(\x{{{:x}}}-\x{{{:x}}})", block.getRangeStart(0), block.getRangeEnd(0));
}

class Translator {
 public:
  explicit Translator(Text java) : rest_(java) {}

  Result<std::string> Run() {
    for (size_t item = 0; !rest_.empty();) {
      if (classes_.empty()) item = out_.size();
      if (Take("\\")) {
        Escape();
      } else if (Take("[")) {
        OpenClass();
      } else if (!classes_.empty()) {
        InClass();
      } else if (Take("(?")) {
        ARROW_RETURN_NOT_OK(Flags());
      } else if (rest_.front() == '^' || rest_.front() == '$') {
        // No line begins or ends in the middle of CR LF.
        out_ += fmt::format(R"((?:{}(?<!\r(?=\n))))", Next());
      } else {
        out_ += Next();
        TakeRestOfCharacter();
      }
      if (classes_.empty() && folds_only_ascii_) KeepCaseBeyondAscii(item);
    }
    return std::move(out_);
  }

 private:
  // Its places are in `out_`.
  struct Class {
    size_t start;
    size_t operand;  // After the bracket, or the latest &&.
    bool intersects = false;
  };

  bool Take(Text prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  char Next() {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  // Up to `end`, or all that is left.
  Text TakeUntil(Text end) {
    const Text taken = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(taken.size());
    Take(end);
    return taken;
  }

  std::optional<uint32_t> TakeNumber(size_t most_digits, int base) {
    uint32_t value = 0;
    const Text field = rest_.substr(0, most_digits);
    const char* end = std::from_chars(field.begin(), field.end(), value, base).ptr;
    if (end == rest_.data()) return std::nullopt;
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  void Literal(char c) {
    if (IsPunctuation(c) || c == ' ') out_ += '\\';
    out_ += c;
  }

  void TakeRestOfCharacter() {
    while (!rest_.empty() && IsContinuation(rest_.front())) out_ += Next();
  }

  // For the character or the class that `out_` has from `start` on.
  void KeepCaseBeyondAscii(size_t start) {
    const std::string item = out_.substr(start);
    const bool is_one_character = item.starts_with('[') || item.starts_with("\\x{") ||
                                  SkipCharacters(item, 0, 1) == item.size();
    if (!is_one_character || (IsAscii(item) && item.find("\\x{") == Text::npos)) return;
    out_.resize(start);
    out_ += fmt::format(R"((?(?=[\x00-\x7f]){0}|(?-i:{0})))", item);
  }

  Status Flags() {
    out_ += "(?";
    while (!rest_.empty() && Text("idmsuxU-").find(rest_.front()) != Text::npos) {
      const char flag = Next();
      if (flag == 'U' || flag == 'd') return Error("the flag {} is not supported", flag);
      if (flag != 'u') out_ += flag;  // PCRE2 folds all of Unicode anyway.
      folds_unicode_ |= flag == 'u';
      folds_only_ascii_ = (folds_only_ascii_ || flag == 'i') && !folds_unicode_;
    }
    return Status::OK();
  }

  void OpenClass() {
    const size_t start = out_.size();
    out_ += Take("^") ? "[^" : "[";
    classes_.push_back({.start = start, .operand = out_.size()});
    can_start_range_ = Take("]");
    if (can_start_range_) Literal(']');
  }

  // PCRE2 10.47 cannot compile && in a pattern that looks behind, as ^, $ and \b here do. So
  // [A&&B] becomes [^[^A][^B]]. As in Java, an empty operand counts for nothing.
  void Intersect() {
    Class& open = classes_.back();
    if (open.operand == out_.size()) return;
    if (!std::exchange(open.intersects, true)) {
      const size_t size = open.operand - open.start;
      out_.replace(open.start, size, size == 1 ? "[^[^" : "[[^");
    }
    open.operand = out_.append("][^").size();
  }

  void CloseClass() {
    const Class closed = classes_.back();
    classes_.pop_back();
    if (closed.intersects && closed.operand == out_.size()) {
      out_.resize(out_.size() - Text("[^").size());
    } else if (closed.intersects) {
      out_ += ']';
    }
    // Of a class that is only &&, PCRE2 must see that, and refuse it.
    out_ += !closed.intersects && closed.operand == out_.size() ? "&&]" : "]";
  }

  void InClass() {
    const bool could_start_range = std::exchange(can_start_range_, false);
    if (Take("]")) {
      CloseClass();
    } else if (Take("&&")) {
      Intersect();
    } else if (could_start_range && rest_.size() > 1 && rest_[0] == '-' && rest_[1] != ']' &&
               rest_[1] != '[') {
      out_ += Next();
      Take("\\") ? Escape() : Literal(Next());
      TakeRestOfCharacter();
      can_start_range_ = false;
    } else {
      Literal(Next());
      can_start_range_ = true;
    }
  }

  void Escape() {
    can_start_range_ = true;
    if (rest_.empty()) {
      out_ += '\\';
    } else if (Take("Q")) {
      for (const char c : TakeUntil("\\E")) Literal(c);
    } else if (Take("u")) {
      CodeUnit();
    } else if (Take("0")) {
      const size_t digits = !rest_.empty() && rest_.front() <= '3' ? 3 : 2;
      out_ += fmt::format("\\x{{{:x}}}", TakeNumber(digits, 8).value_or(0));
    } else if (Take("x{")) {
      out_.append("\\x{").append(TakeUntil("}")) += '}';
    } else if (rest_.starts_with("p{") || rest_.starts_with("P{")) {
      Property();
    } else if (classes_.empty() && (rest_.front() == 'b' || rest_.front() == 'B')) {
      const bool is_edge = Next() == 'b';
      out_ += fmt::format("(?(?<={0})(?{1}{0})|(?{2}{0}))", kWordCharacter, is_edge ? '!' : '=',
                          is_edge ? '=' : '!');
    } else {
      can_start_range_ = Text("dDsSwWhHvV").find(rest_.front()) == Text::npos;
      (out_ += '\\') += Next();
    }
  }

  // After \u. A pair of surrogates is one character.
  void CodeUnit() {
    const Text before = rest_;
    std::optional<uint32_t> code = TakeNumber(4, 16);
    if (before.size() - rest_.size() != 4) {
      out_ += "\\u";  // PCRE2 refuses it.
      return;
    }
    if (const Text after = rest_; *code >> 10 == 0xD800 >> 10 && Take("\\u")) {
      const uint32_t low = TakeNumber(4, 16).value_or(0);
      if (low >> 10 == 0xDC00 >> 10) {
        code = 0x10000 + ((*code & 0x3FF) << 10 | (low & 0x3FF));
      } else {
        rest_ = after;
      }
    }
    out_ += fmt::format("\\x{{{:x}}}", *code);
  }

  void Property() {
    const char letter = Next();
    Next();
    Text name = TakeUntil("}");
    can_start_range_ = false;
    const auto* named = std::ranges::find(kNamedClasses, name, &std::pair<Text, Text>::first);
    if (named != kNamedClasses.end()) {
      out_ += fmt::format("[{}{}]", letter == 'P' ? "^" : "", named->second);
      return;
    }
    if (const auto block = BlockNamed(name)) {
      out_ += fmt::format("[{}{}]", letter == 'P' ? "^" : "", *block);
      return;
    }
    if (name.starts_with("Is")) name.remove_prefix(2);
    out_ += fmt::format("\\{}{{{}}}", letter, name);
  }

  Text rest_;
  std::string out_;
  // Java's (?i) knows only ASCII's letters, unless the pattern also has (?u).
  bool folds_only_ascii_ = false;
  bool folds_unicode_ = false;
  std::vector<Class> classes_;    // Those that are open.
  bool can_start_range_ = false;  // Whether a class's latest item was one character.
};

}  // namespace

Result<std::string> ToPcre(std::string_view java) { return Translator(java).Run(); }

std::optional<std::string> AsPlainText(std::string_view java) {
  std::string text;
  for (size_t i = 0; i < java.size(); ++i) {
    if (java[i] == '\\' && i + 1 < java.size() && IsPunctuation(java[i + 1])) {
      ++i;
    } else if (Text("\\^$.|?*+()[{").find(java[i]) != Text::npos) {
      return std::nullopt;
    }
    text += java[i];
  }
  return text;
}

}  // namespace ladle

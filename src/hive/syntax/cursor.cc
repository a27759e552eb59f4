#include "hive/syntax/cursor.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/strings.h"

namespace ladle::hive {
namespace {

using Sort = Token::Sort;

// No version of Hive takes these as bare names.
constexpr auto kReserved = std::to_array<std::string_view>(
    {"and", "as", "case", "cast", "cross", "distinct", "else", "end", "from", "having", "join",
     "not", "on", "or", "select", "then", "when", "where"});

// These can be names, but after a value or a table they go on with the statement.
constexpr auto kContinuing = std::to_array<std::string_view>(
    {"between",     "cluster", "distribute", "except", "full",    "group", "in",
     "inner",       "insert",  "intersect",  "is",     "lateral", "left",  "like",
     "limit",       "minus",   "natural",    "order",  "outer",   "right", "sort",
     "tablesample", "union",   "using",      "window", "with"});

bool IsAmong(const Token& token, const auto& words) {
  return token.sort == Sort::kWord && std::ranges::find(words, token.text) != words.end();
}

std::string Described(const Token& token) {
  if (token.sort == Sort::kEnd) return "the end of the statement";
  return (token.sort == Sort::kString ? "the string " : "") + Shown(token.text);
}

}  // namespace

const Token& Cursor::Peek(size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Cursor::Take() {
  const Token& token = Peek();
  if (token.sort != Sort::kEnd) ++next_;
  return token;
}

std::string Cursor::TextFrom(const Token& first) const {
  if (!status_.ok() || &first == &Peek()) return "";
  return {first.written.begin(), tokens_[next_ - 1].written.end()};
}

size_t Cursor::Match(std::string_view phrase, size_t ahead) const {
  for (size_t count = 1;; ++count) {
    const Token& token = Peek(ahead + count - 1);
    const std::string_view word = phrase.substr(0, phrase.find(' '));
    if ((token.sort != Sort::kWord && token.sort != Sort::kSymbol) || token.text != word) {
      if (token.sort == Sort::kWord && ahead == 0) NoteWanted(next_ + count - 1, word);
      return 0;
    }
    if (word.size() == phrase.size()) return count;
    phrase.remove_prefix(word.size() + 1);
  }
}

void Cursor::NoteWanted(size_t index, std::string_view word) const {
  if (index < wanted_index_ || word.size() < 2 || word[0] < 'a' || word[0] > 'z') return;
  if (std::exchange(wanted_index_, index) < index) wanted_.clear();
  wanted_.emplace_back(word);
}

// A misspelt keyword is the word at which the parser got furthest, or has been taken for an alias.
std::string Cursor::KeywordAdvice() const {
  const auto advice = [&](size_t index, std::span<const std::string> keywords) -> std::string {
    const Token& token = tokens_[index];
    const auto nearest = token.sort == Sort::kWord ? Nearest(token.text, keywords) : std::nullopt;
    if (!nearest || *nearest == token.text || token.text.size() < 3 ||
        IsAmong(token, kContinuing) || IsAmong(token, kReserved))
      return "";
    return fmt::format("; did you mean {}{}?", ToUpper(*nearest),
                       index == next_ ? "" : " for " + Shown(token.text));
  };
  if (bare_alias_ && *bare_alias_ + 1 == next_) {
    std::vector<std::string> clauses = {"from", "having", "join", "select", "where"};
    clauses.insert(clauses.end(), kContinuing.begin(), kContinuing.end());
    if (std::string text = advice(*bare_alias_, clauses); !text.empty()) return text;
  }
  return wanted_index_ >= next_ ? advice(wanted_index_, wanted_) : "";
}

bool Cursor::Sees(std::string_view phrase, size_t ahead) const { return Match(phrase, ahead) > 0; }

bool Cursor::SeesAny(std::initializer_list<std::string_view> phrases, size_t ahead) const {
  return std::ranges::any_of(phrases, [&](std::string_view each) { return Sees(each, ahead); });
}

bool Cursor::Accept(std::string_view phrase) {
  const size_t count = Match(phrase, 0);
  next_ += count;
  return count > 0;
}

void Cursor::Expect(std::string_view phrase) {
  for (const std::string_view word : SplitOn(phrase, ' ')) {
    if (!Accept(word)) FailExpecting(word[0] >= 'a' ? ToUpper(word) : Shown(word));
  }
}

bool Cursor::SeesName() const {
  return Sees(Sort::kQuotedName) || (Sees(Sort::kWord) && !IsAmong(Peek(), kReserved));
}

std::string Cursor::Name(std::string_view what) {
  if (!SeesName()) FailExpecting(what);
  return Take().text;
}

std::string Cursor::OptionalAlias() {
  if (Accept("as")) return Name("an alias");
  if (!SeesName() || IsAmong(Peek(), kContinuing)) return "";
  // FROM t MAP a USING 'x' goes on with a query, but FROM t map WHERE ... has an alias.
  const Token& after = Peek(1);
  const bool value_follows =
      after.sort == Sort::kSymbol
          ? after.text == "*" || after.text == "("
          : after.sort != Sort::kEnd && !IsAmong(after, kReserved) && !IsAmong(after, kContinuing);
  if (SeesAny({"map", "reduce"}) && (value_follows || SeesAny({"cast", "case"}, 1))) return "";
  bare_alias_ = next_;
  return Take().text;
}

std::string Cursor::String() {
  if (!Sees(Sort::kString)) FailExpecting("a string");
  std::string text;
  while (Sees(Sort::kString)) text += Take().text;  // So in Hive 'it''s' is "its".
  return text;
}

std::optional<std::string> Cursor::StringAfter(std::string_view phrase) {
  return Accept(phrase) ? std::optional(String()) : std::nullopt;
}

int64_t Cursor::WholeNumber() {
  const std::string& text = Peek().text;
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (!Sees(Sort::kNumber) || error != std::errc() || end != text.data() + text.size()) {
    FailExpecting("a whole number");
  }
  Take();
  return number;
}

void Cursor::Fail(const Status& failure) {
  if (status_.ok()) status_ = failure;
  next_ = tokens_.size() - 1;
}

void Cursor::Fail(Position at, std::string_view message) {
  Fail(ErrorAt(at, ErrorCode::kOther, message));
}

void Cursor::FailExpecting(std::string_view what) {
  if (!status_.ok()) return;
  Fail(at(), fmt::format("expected {}, but found {}{}", what, Described(Peek()), KeywordAdvice()));
}

void Cursor::Refuse(std::initializer_list<std::string_view> phrases) {
  for (std::string_view phrase : phrases) {
    if (!Sees(phrase)) continue;
    if (phrase.ends_with(" (")) phrase.remove_suffix(2);
    Fail(NotSupported(at(), ToUpper(phrase)));
  }
}

Cursor::Level::Level(Cursor& cursor) : cursor_(cursor) {
  if (++cursor_.depth_ > kMaxDepth) cursor_.Fail(TooDeep(cursor_.at()));
}

}  // namespace ladle::hive

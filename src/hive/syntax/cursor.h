#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "hive/syntax/lexer.h"

namespace ladle::hive {

// The parser's place among the tokens. It keeps the first failure and from then on shows only the
// end, so the grammar's functions need no checks: they run out, and their results are dropped.
//
// A `phrase` is keywords and symbols with single spaces between them, as in "if not exists".
class Cursor {
 public:
  explicit Cursor(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  const Token& Peek(size_t ahead = 0) const;
  const Token& Take();
  Position at() const { return Peek().at; }

  // The statement as it was written, from `first` to the last token that has been taken.
  std::string TextFrom(const Token& first) const;

  bool Sees(std::string_view phrase, size_t ahead = 0) const;
  bool SeesAny(std::initializer_list<std::string_view> phrases, size_t ahead = 0) const;
  bool Sees(Token::Sort sort, size_t ahead = 0) const { return Peek(ahead).sort == sort; }
  bool Accept(std::string_view phrase);
  void Expect(std::string_view phrase);

  // Most keywords can be names too, as they could in Hive 0.13.
  bool SeesName() const;
  // `what` is for the message, as in "a table name".
  std::string Name(std::string_view what);
  // A name with or without AS, or else nothing.
  std::string OptionalAlias();

  std::string String();
  std::optional<std::string> StringAfter(std::string_view phrase);
  int64_t WholeNumber();

  // One or more, with commas between them.
  template <typename Parse>
  auto List(Parse parse) {
    std::vector<decltype(parse(*this))> items;
    do {
      items.push_back(parse(*this));
    } while (Accept(","));
    return items;
  }

  template <typename Parse>
  auto ListInParentheses(Parse parse) {
    Expect("(");
    auto items = List(parse);
    Expect(")");
    return items;
  }

  void Fail(const Status& failure);
  void Fail(Position at, std::string_view message);
  void FailExpecting(std::string_view what);
  // Fails, naming the phrase as not supported, if one of them comes next.
  void Refuse(std::initializer_list<std::string_view> phrases);
  const Status& status() const { return status_; }

  // Every cycle in the grammar holds one of these, which bounds the stack.
  class Level {
   public:
    explicit Level(Cursor& cursor);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --cursor_.depth_; }

   private:
    Cursor& cursor_;
  };

  // The greatest Node::height so far.
  int& tallest() { return tallest_; }

 private:
  // How many tokens `phrase` is, or 0 if it is not there.
  size_t Match(std::string_view phrase, size_t ahead) const;
  void NoteWanted(size_t index, std::string_view word) const;
  std::string KeywordAdvice() const;

  std::vector<Token> tokens_;
  size_t next_ = 0;
  int depth_ = 0;
  int tallest_ = 0;
  Status status_;
  // For advice: the furthest word that was not the keyword looked for, and those keywords.
  mutable size_t wanted_index_ = 0;
  mutable std::vector<std::string> wanted_;
  std::optional<size_t> bare_alias_;  // The latest without AS.
};

}  // namespace ladle::hive

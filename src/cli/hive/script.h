// Divides a script into statements, at the semicolons outside strings, names and comments.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hive/syntax/error.h"

namespace ladle::hive_cli {

struct Piece {
  std::string text;  // Without its semicolon, or the spaces and comments before it.
  hive::Position at;
};

// Whether the text starts as one of the command line's own commands, such as SET or dfs, does.
bool IsCommand(std::string_view text);

// Moves past the text.
void Advance(hive::Position& at, std::string_view text);

// Whether it may be in a bare name, which here includes the dots of one such as shop.orders.
bool IsOfName(char c);

// The names and keywords of any text, even of one that the lexer would refuse. In lower case.
std::vector<std::string> NamesIn(std::string_view text);

// Of a whole script.
std::vector<Piece> PiecesOf(std::string_view text);

// Takes a script a line at a time, so that a statement can run before the next one is typed.
class Script {
 public:
  // Takes whole lines, and returns the statements that they complete.
  std::vector<Piece> Add(std::string_view lines);

  // What the script ends with, if that lacks its semicolon.
  std::optional<Piece> Finish();

  bool is_in_statement() const { return !piece_.text.empty() || !closer_.empty(); }
  // What there is of that statement.
  const std::string& pending() const { return piece_.text; }

 private:
  size_t TakeBetweenStatements(std::string_view rest);
  size_t TakeInStatement(std::string_view rest);
  size_t TakeInCommand(std::string_view rest);
  size_t Keep(std::string_view text);

  Piece piece_;
  bool is_command_ = false;
  std::string_view closer_;  // What ends the string, name or comment that is open.
  hive::Position at_;
  hive::Position comment_at_;
  std::vector<Piece> complete_;
};

}  // namespace ladle::hive_cli

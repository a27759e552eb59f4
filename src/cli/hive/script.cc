#include "cli/hive/script.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/local_file.h"
#include "base/strings.h"

namespace ladle::hive_cli {
namespace {

constexpr std::string_view kQuotes = "'\"`";
constexpr std::string_view kSpaces = " \t\n\v\f\r";

size_t LineLength(std::string_view text) {
  return std::min(text.find_first_of("\r\n"), text.size());
}

// Of the string that `text` starts with, if it ends on the same line. Otherwise 1.
size_t QuotedLength(std::string_view text) {
  text = text.substr(0, text.find('\n'));
  for (size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == text[0]) return i + 1;
  }
  return 1;
}

}  // namespace

bool IsCommand(std::string_view text) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"add", "dfs", "exit", "list", "quit", "reset", "set", "source"});
  const auto first_word = [](std::string_view words) {
    return ToLower(words.substr(0, words.find_first_of(" \t\r\n;")));
  };
  const std::string word = first_word(text);
  if (word == "delete") {
    constexpr auto kResources = std::to_array<std::string_view>({"file", "files", "jar", "jars"});
    return std::ranges::count(kResources, first_word(Trim(text.substr(word.size())))) > 0;
  }
  return text.starts_with('!') || std::ranges::count(kWords, word) > 0;
}

void Advance(hive::Position& at, std::string_view text) {
  for (const char c : text) {
    if (c == '\n') {
      at = {.line = at.line + 1};
    } else if ((c & 0xC0) != 0x80) {
      ++at.column;
    }
  }
}

bool IsOfName(char c) { return c == '_' || c == '.' || ((c & 0x80) == 0 && std::isalnum(c) != 0); }

std::vector<std::string> NamesIn(std::string_view text) {
  std::vector<std::string> names(1);
  for (const char c : ToLower(text)) {
    if (IsOfName(c)) {
      names.back() += c;
    } else if (c != '`' && !names.back().empty()) {
      names.emplace_back();
    }
  }
  if (names.back().empty()) names.pop_back();
  return names;
}

std::vector<Piece> PiecesOf(std::string_view text) {
  Script script;
  std::vector<Piece> pieces = script.Add(WithoutByteOrderMark(text));
  if (std::optional<Piece> last = script.Finish()) pieces.push_back(std::move(*last));
  return pieces;
}

std::vector<Piece> Script::Add(std::string_view lines) {
  while (!lines.empty()) {
    size_t length = 1;
    if (piece_.text.empty()) {
      length = TakeBetweenStatements(lines);
    } else if (closer_.empty() && lines[0] == ';') {
      complete_.push_back(std::exchange(piece_, {}));
    } else {
      length = is_command_ ? TakeInCommand(lines) : TakeInStatement(lines);
    }
    Advance(at_, lines.substr(0, length));
    lines.remove_prefix(length);
  }
  return std::exchange(complete_, {});
}

std::optional<Piece> Script::Finish() {
  if (!is_in_statement()) return std::nullopt;
  closer_ = {};
  // A comment that never ends has swallowed the rest of the script, which the parser will report.
  return piece_.text.empty() ? Piece{"/*", comment_at_} : std::exchange(piece_, {});
}

size_t Script::TakeBetweenStatements(std::string_view rest) {
  if (!closer_.empty()) return rest.starts_with(closer_) ? std::exchange(closer_, {}).size() : 1;
  if (rest[0] == ';' || kSpaces.find(rest[0]) != kSpaces.npos) return 1;
  if (rest.starts_with("--")) return LineLength(rest);
  if (rest.starts_with("/*")) {
    closer_ = "*/";
    comment_at_ = at_;
    return 2;
  }
  piece_.at = at_;
  is_command_ = IsCommand(rest);
  return is_command_ ? TakeInCommand(rest) : TakeInStatement(rest);
}

// Comments stay in, so that the parser's lines and columns are the script's.
size_t Script::TakeInStatement(std::string_view rest) {
  if (!closer_.empty()) {
    if (rest.starts_with(closer_)) return Keep(std::exchange(closer_, {}));
    return Keep(rest.substr(0, rest[0] == '\\' && (closer_ == "'" || closer_ == "\"") ? 2 : 1));
  }
  if (rest.starts_with("--")) return Keep(rest.substr(0, LineLength(rest)));
  if (rest.starts_with("/*")) {
    closer_ = "*/";
    return Keep("/*");
  }
  if (const size_t quote = kQuotes.find(rest[0]); quote != kQuotes.npos) {
    closer_ = kQuotes.substr(quote, 1);
  }
  return Keep(rest.substr(0, 1));
}

// Here /* may be a glob, --x an option, and a lone quote an apostrophe.
size_t Script::TakeInCommand(std::string_view rest) {
  if (rest.starts_with("\\;")) return Keep(";") + 1;
  const bool starts_line = piece_.text.ends_with('\n');
  if (rest.starts_with("-- ") || (starts_line && rest.starts_with("--"))) return LineLength(rest);
  return Keep(rest.substr(0, rest[0] == '\'' || rest[0] == '"' ? QuotedLength(rest) : 1));
}

size_t Script::Keep(std::string_view text) {
  piece_.text += text;
  return text.size();
}

}  // namespace ladle::hive_cli

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "hive/syntax/error.h"

namespace ladle::hive {

// How deep parentheses, expressions and types may nest. Each operator of a chain such as a + b + c
// is a level, except for AND, OR and ||.
inline constexpr int kMaxDepth = 500;

Status TooDeep(Position at);

struct Token {
  enum class Sort {
    kWord,        // A keyword or a bare name, in lower case.
    kQuotedName,  // In lower case, without its back quotes.
    kNumber,      // As written.
    kString,      // Its bytes, with escapes resolved.
    kSymbol,
    kEnd,
  };

  Sort sort = Sort::kEnd;
  Position at;
  std::string text;
  // For "(": how many tokens further on its ")" is, or 0 if it has none.
  size_t span = 0;
  std::string_view written = {};  // Its part of the text that was given.
};

// Drops comments and hints. The last token is always kEnd.
Result<std::vector<Token>> Tokenize(std::string_view text, Position start = {});

}  // namespace ladle::hive

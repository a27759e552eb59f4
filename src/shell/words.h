// From a line to its words, and from words to options.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace ladle::shell {

struct Word {
  std::string text;  // Without its quotes, and not yet expanded.
  // Where it stands in the line.
  size_t start = 0;
  size_t end = 0;
  bool lacks_quote = false;  // The line ended inside its quotes.
};

std::vector<Word> WordsOf(std::string_view line);

// The words as a command gets them. Sqoop unescapes each twice, the second time as a Groovy string,
// and scripts are written for that. Of Groovy's expressions, only the environment's are known.
Result<std::vector<std::string>> ExpandedWords(std::string_view line);

// What to type for this word.
std::string Quoted(std::string_view word);

// The line with a mask for what may be a password.
std::string Masked(std::string_view line);

enum class Takes {
  kNothing,
  kValue,
  kRequiredValue,
  kBoolean,  // By itself it is "true".
};

// What an option's value is the name of.
enum class Names { kOther, kConnector, kLink, kJob };

struct Option {
  char letter = 0;
  std::string name;
  Takes takes = Takes::kNothing;
  Names names = Names::kOther;
  std::vector<std::string> choices = {};  // For completion.
};

// One dash or two will do for either form. Null if `word` is no such option.
const Option* FindOption(std::span<const Option> options, std::string_view word);

struct Given {
  std::map<std::string, std::string, std::less<>> values;  // By the option's name.
  std::vector<std::string> rest;

  bool Has(std::string_view name) const { return values.contains(name); }
  std::optional<std::string> Get(std::string_view name) const;
  // Of an option that is required.
  const std::string& operator[](std::string_view name) const { return values.find(name)->second; }
};

// With `allows_rest`, the options end at a lone -- or at the first that is unknown.
Result<Given> ParseOptions(std::span<const Option> options, std::span<const std::string> words,
                           bool allows_rest = false);

Status InvalidInvocation(std::string_view reason);

}  // namespace ladle::shell

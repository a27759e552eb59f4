#include "shell/words.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "base/strings.h"
#include "jobs/secrets.h"

namespace ladle::shell {
namespace {

bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
bool IsQuote(char c) { return c == '"' || c == '\''; }

// Sqoop would drop the backslash of \N, too. Here it is kept through both rounds.
std::string Unescaped(char escaped) {
  if (escaped == '\\' || IsQuote(escaped) || IsBlank(escaped)) return {escaped};
  return escaped == '$' ? "\\$" : std::string("\\\\") + escaped;
}

Result<std::string> Evaluate(std::string_view expression) {
  if (expression == "CONDITIONS") return "${CONDITIONS}";
  constexpr std::array<std::pair<std::string_view, std::string_view>, 2> kForms = {
      {{"System.env.", ""}, {"System.getenv('", "')"}}};
  for (const auto& [before, after] : kForms) {
    if (!expression.starts_with(before) || !expression.ends_with(after)) continue;
    expression.remove_suffix(after.size());
    const std::string name(expression.substr(std::min(before.size(), expression.size())));
    if (const char* value = std::getenv(name.c_str())) return value;
    return InvalidInvocation(fmt::format("the environment has no variable {}", Shown(name)));
  }
  return InvalidInvocation(
      "the only expression that is known is ${System.env.NAME}; for the text itself, write \\${");
}

Result<std::string> Expand(std::string_view word) {
  constexpr std::string_view kEscapes = "\\$\"'tnr";
  constexpr std::string_view kMeanings = "\\$\"'\t\n\r";
  std::string expanded;
  while (!word.empty()) {
    size_t used = 1;
    if (word.size() > 1 && word[0] == '\\' && kEscapes.find(word[1]) != word.npos) {
      expanded += kMeanings[kEscapes.find(word[1])];
      used = 2;
    } else if (word.starts_with("${") && word.find('}') != word.npos) {
      used = word.find('}') + 1;
      ARROW_ASSIGN_OR_RAISE(const std::string value, Evaluate(word.substr(2, used - 3)));
      expanded += value;
    } else {
      expanded += word[0];
    }
    word.remove_prefix(used);
  }
  return expanded;
}

std::string_view NameIn(std::string_view word) {
  word.remove_prefix(word.starts_with("--") ? 2 : 1);
  return word.substr(0, word.find('='));
}

std::string ShortestName(const Option& option) {
  return option.letter != 0 ? std::string(1, option.letter) : option.name;
}

Status Unknown(std::span<const Option> options, std::string_view word, std::string_view previous) {
  // It is not shown, as it may be the second half of a password.
  if (!word.starts_with('-') || IsSecretName(previous)) {
    return InvalidInvocation("a word belongs to no option; put a value that has spaces in quotes");
  }
  std::vector<std::string> names;
  names.reserve(options.size());
  for (const Option& option : options) names.push_back(option.name);
  const auto nearest = Nearest(NameIn(word), names);
  return InvalidInvocation(fmt::format("Unknown option encountered: {}{}",
                                       word.substr(0, word.find('=')),
                                       nearest ? fmt::format("; is it --{}?", *nearest) : ""));
}

// Takes the option's value, if it has one, off the front of `words`.
Result<std::string> ValueOf(const Option& option, std::string_view word,
                            std::span<const Option> options, std::span<const std::string>& words) {
  if (const size_t equals = word.find('='); equals != word.npos) {
    if (option.takes != Takes::kNothing) return std::string(word.substr(equals + 1));
    return InvalidInvocation(fmt::format("--{} takes no value", option.name));
  }
  if (option.takes == Takes::kNothing) return "";
  if (words.empty() || words[0] == "--" || FindOption(options, words[0]) != nullptr) {
    if (option.takes == Takes::kBoolean) return "true";
    return InvalidInvocation("Missing argument for option: " + ShortestName(option));
  }
  return std::exchange(words, words.subspan(1))[0];
}

}  // namespace

std::vector<Word> WordsOf(std::string_view line) {
  std::vector<Word> words;
  for (size_t at = 0; at < line.size(); ++at) {
    if (IsBlank(line[at])) continue;
    Word word = {.start = at};
    char quote = 0;
    for (; at < line.size() && (quote != 0 || !IsBlank(line[at])); ++at) {
      if (line[at] == '\\' && at + 1 < line.size()) {
        word.text += Unescaped(line[++at]);
      } else if (quote == 0 ? IsQuote(line[at]) : line[at] == quote) {
        quote = quote == 0 ? line[at] : '\0';
      } else {
        word.text += line[at];
      }
    }
    word.end = at;
    word.lacks_quote = quote != 0;
    words.push_back(std::move(word));
  }
  return words;
}

Result<std::vector<std::string>> ExpandedWords(std::string_view line) {
  std::vector<std::string> words;
  for (const Word& word : WordsOf(line)) {
    if (word.lacks_quote) return InvalidInvocation("a quote is not closed");
    ARROW_ASSIGN_OR_RAISE(words.emplace_back(), Expand(word.text));
  }
  return words;
}

std::string Quoted(std::string_view word) {
  if (!word.empty() && word.find_first_of(" \t\r\n\"'\\$") == word.npos) return std::string(word);
  std::string quoted = "\"";
  for (const char c : word) {
    if (c == '\\') quoted += R"(\\\)";
    if (c == '"' || c == '$') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string Masked(std::string_view line) {
  std::string masked;
  size_t copied = 0;
  bool is_value = false;
  bool is_in_secret = false;  // To the next option, since its quotes may have been forgotten.
  for (const Word& word : WordsOf(line)) {
    const bool is_option = word.text.starts_with('-') && !(is_in_secret && is_value);
    if (is_option) is_in_secret = IsSecretName(NameIn(word.text));
    is_value = is_option && word.text.find('=') == word.text.npos;
    const std::string shown =
        is_in_secret && !is_option ? std::string(kMask) : WithoutPasswords(word.text);
    if (shown == word.text) continue;
    masked.append(line, copied, word.start - copied).append(shown);
    copied = word.end;
  }
  return masked.append(line, copied);
}

const Option* FindOption(std::span<const Option> options, std::string_view word) {
  if (!word.starts_with('-')) return nullptr;
  const std::string_view name = NameIn(word);
  const auto found = std::ranges::find_if(options, [&](const Option& option) {
    return name == option.name || name == ShortestName(option);
  });
  return found == options.end() ? nullptr : &*found;
}

std::optional<std::string> Given::Get(std::string_view name) const {
  return Has(name) ? std::optional((*this)[name]) : std::nullopt;
}

Result<Given> ParseOptions(std::span<const Option> options, std::span<const std::string> words,
                           bool allows_rest) {
  Given given;
  for (std::string_view previous; !words.empty();) {
    const std::string& word = words[0];
    const Option* option = FindOption(options, word);
    if (option == nullptr && allows_rest && word.starts_with('-')) {
      given.rest.assign(words.begin() + (word == "--" ? 1 : 0), words.end());
      break;
    }
    if (option == nullptr) return Unknown(options, word, word.starts_with("--") ? "" : previous);
    words = words.subspan(1);
    ARROW_ASSIGN_OR_RAISE(std::string value, ValueOf(*option, word, options, words));
    if (!given.values.try_emplace(option->name, std::move(value)).second) {
      return InvalidInvocation(fmt::format("--{} is given twice", option->name));
    }
    previous = option->name;
  }
  for (const Option& option : options) {
    if (option.takes == Takes::kRequiredValue && !given.Has(option.name)) {
      return InvalidInvocation("Missing required option: " + ShortestName(option));
    }
  }
  return given;
}

Status InvalidInvocation(std::string_view reason) {
  return Error("Invalid command invocation: {}", reason);
}

}  // namespace ladle::shell

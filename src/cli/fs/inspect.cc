// -test, -stat and -find.
#include <algorithm>
#include <ctime>

#include <fmt/chrono.h>

#include "base/strings.h"
#include "cli/fs/commands.h"
#include "cli/fs/forms.h"
#include "fs/glob.h"

namespace ladle::fs_shell {
namespace {

constexpr int64_t kNanosPerMilli = 1'000'000;

bool Passes(const Shell& shell, const Item& item) {
  if (shell.Has("d")) return item.is_directory();
  if (shell.Has("f")) return !item.is_directory();
  if (shell.Has("s")) return item.size() > 0;
  if (shell.Has("z")) return item.size() == 0;
  return true;
}

std::string UtcText(int64_t nanos) {
  return fmt::format("{:%Y-%m-%d %H:%M:%S}", fmt::gmtime(nanos / kNanosPerMilli / 1000));
}

std::string Field(const Item& item, char letter) {
  const Entry& entry = item.entry;
  switch (letter) {
    case 'a':
      return fmt::format("{:o}", entry.permissions & kPermissionBits);
    case 'A':
      return PermissionLetters(entry.permissions);
    case 'b':
      return std::to_string(item.size());
    case 'F':
      return item.is_directory() ? "directory" : "regular file";
    case 'g':
      return entry.group;
    case 'n':
      return item.location.Name();
    case 'o':
      return std::to_string(item.is_directory() ? 0 : entry.block_size);
    case 'r':
      return std::to_string(item.is_directory() ? 0 : entry.replication);
    case 'u':
      return entry.owner;
    case 'x':
      return UtcText(entry.accessed_nanos);
    case 'X':
      return std::to_string(entry.accessed_nanos / kNanosPerMilli);
    case 'y':
      return UtcText(entry.modified_nanos);
    case 'Y':
      return std::to_string(entry.modified_nanos / kNanosPerMilli);
    default:
      return {letter};
  }
}

// One of -find's tests, or one of its actions. It returns whether to go on to the next.
using Expression = std::function<Result<bool>(const Item&)>;

Expression Printing(char end) {
  return [end](const Item& item) -> Result<bool> {
    ARROW_RETURN_NOT_OK(Print(item.shown + end));
    return true;
  };
}

Result<Expression> Naming(const std::string& pattern, bool any_case) {
  ARROW_ASSIGN_OR_RAISE(auto matches, NameMatcher(any_case ? ToLower(pattern) : pattern));
  return [matches = std::move(matches), any_case](const Item& item) {
    return matches(any_case ? ToLower(item.location.Name()) : item.location.Name());
  };
}

Result<std::vector<Expression>> ParseExpressions(Shell& shell, std::span<const std::string> words) {
  std::vector<Expression> expressions;
  bool prints = false;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "-print" || *word == "-print0") {
      prints = true;
      expressions.push_back(Printing(*word == "-print" ? '\n' : '\0'));
    } else if (*word == "-name" || *word == "-iname") {
      if (word + 1 == words.end()) return shell.Misuse(Error("{} needs a pattern", *word));
      ARROW_ASSIGN_OR_RAISE(expressions.emplace_back(), Naming(word[1], *word == "-iname"));
      ++word;
    } else if (*word != "-a" && *word != "-and") {
      return Error("Unexpected argument: {}", *word);
    }
  }
  if (!prints) expressions.push_back(Printing('\n'));
  return expressions;
}

}  // namespace

Status Test(Shell& shell) {
  const auto flags = std::ranges::count_if(std::string_view("defsz"),
                                           [&](const char& flag) { return shell.Has({&flag, 1}); });
  if (flags == 0) return shell.Misuse(Error("No test flag given"));
  if (flags > 1) return shell.Misuse(Error("Only one test flag is allowed"));
  const std::string& typed = shell.operands().front();
  const Result<std::vector<Item>> matches = shell.Expand(typed);
  // Hadoop says that a path is missing only if it is a pattern.
  if (!matches.status().IsKeyError() || IsPattern(typed)) ARROW_RETURN_NOT_OK(matches);
  if (!matches.ok() ||
      !std::ranges::all_of(*matches, [&](const Item& item) { return Passes(shell, item); })) {
    shell.FailSilently();
  }
  return Status::OK();
}

Status Stat(Shell& shell) {
  const bool has_format = shell.operands().front().find('%') != std::string::npos;
  const std::string format = has_format ? shell.TakeOperand() : "%y";
  if (shell.operands().empty()) {
    return shell.Misuse(Error("Not enough arguments: expected 1 but got 0"));
  }
  return shell.ForEachMatch([&](const Item& item) {
    std::string line;
    for (size_t i = 0; i < format.size(); ++i) {
      if (format[i] != '%') {
        line += format[i];
      } else if (++i < format.size()) {
        line += Field(item, format[i]);
      }
    }
    return Print(line + '\n');
  });
}

Status Find(Shell& shell) {
  const std::vector<std::string>& words = shell.operands();
  const auto first = std::ranges::find_if(words, [](auto& word) { return word.starts_with('-'); });
  ARROW_ASSIGN_OR_RAISE(const auto expressions, ParseExpressions(shell, {first, words.end()}));
  std::vector<std::string> paths(words.begin(), first);
  if (paths.empty()) paths.emplace_back(".");
  for (const Item& top : shell.ExpandAll(paths)) {
    shell.Check(shell.Walk(top, [&](const Item& item) -> Status {
      for (const Expression& expression : expressions) {
        ARROW_ASSIGN_OR_RAISE(const bool holds, expression(item));
        if (!holds) break;
      }
      return Status::OK();
    }));
  }
  return Status::OK();
}

}  // namespace ladle::fs_shell

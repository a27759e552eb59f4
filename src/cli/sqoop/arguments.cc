#include "cli/sqoop/arguments.h"

#include <algorithm>
#include <array>

#include <unistd.h>

#include "base/confinement.h"
#include "base/environment.h"
#include "base/local_file.h"
#include "base/strings.h"
#include "cli/generic_options.h"

namespace ladle::sqoop {
namespace {

using Words = std::span<const std::string>;

bool IsQuote(char c) { return c == '"' || c == '\''; }

Result<std::string> UnquoteLine(std::string_view line) {
  if (line.size() >= 2 && IsQuote(line.front()) && line.back() == line.front()) {
    return std::string(line.substr(1, line.size() - 2));
  }
  if (IsQuote(line.front())) return Error("Malformed option: its opening quote is not closed");
  return std::string(line);
}

Status AddOptionsFile(const std::string& path, std::vector<std::string>& words) {
  ARROW_ASSIGN_OR_RAISE(const std::string text, ReadSmallFile(path));
  if (text.find('\0') != text.npos) return Error("{} has a NUL byte; save it as UTF-8 text", path);
  std::string continued;
  int number = 0;
  for (std::string_view line : SplitOn(WithoutByteOrderMark(text), '\n')) {
    ++number;
    line = Trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    if (line.ends_with('\\')) {
      continued += line.substr(0, line.size() - 1);
      continue;
    }
    ARROW_ASSIGN_OR_RAISE(words.emplace_back(), At(fmt::format("{} line {}", path, number),
                                                   UnquoteLine(continued.append(line))));
    continued.clear();
  }
  if (!continued.empty()) words.push_back(continued);
  return Status::OK();
}

// One or two dashes work for every flag. Nothing if the word has none.
std::optional<std::string_view> WithoutDashes(std::string_view word) {
  if (!word.starts_with('-')) return std::nullopt;
  return word.substr(word.starts_with("--") ? 2 : 1);
}

Result<Properties> SiteProperties() {
  ARROW_RETURN_NOT_OK(CheckFolderVariable("SQOOP_CONF_DIR"));
  Properties properties;
  if (const auto folder = EnvironmentVariable("SQOOP_CONF_DIR")) {
    const ReachScope own(Reach::kAll);
    const std::string site = *folder + "/sqoop-site.xml";
    if (access(site.c_str(), F_OK) == 0)
      ARROW_RETURN_NOT_OK(ReadHadoopConfiguration(site, properties));
  }
  return properties;
}

struct Mention {
  const Flag* flag = nullptr;
  std::optional<std::string_view> value;  // If it is in the same word.
};

Mention FindFlag(std::string_view word) {
  const std::optional<std::string_view> text = WithoutDashes(word);
  if (!text) return {};
  const size_t equals = text->find('=');
  const std::string_view name = text->substr(0, equals);
  for (const Flag& flag : Flags()) {
    if (name == flag.name || (name.size() == 1 && flag.letter != 0 && name[0] == flag.letter)) {
      return {&flag, equals == text->npos ? std::nullopt : std::optional(text->substr(equals + 1))};
    }
  }
  if (word.size() > 2 && word.starts_with("-m") &&
      word.find_first_not_of("0123456789", 2) == word.npos) {
    return {FindFlag("-m").flag, word.substr(2)};
  }
  return {};
}

// What a slip in typing makes of a password: the rest of one with a space, -pTEXT, --passwordTEXT.
bool MayBePassword(std::string_view word, const Flag* previous) {
  const std::optional<std::string_view> name = WithoutDashes(word);
  if (!name || name->find_first_of(":@") != name->npos) return true;
  if (name->starts_with("password") && !name->starts_with("password-")) return true;
  const bool after_password =
      previous != nullptr && (previous->name == "password" || previous->name == "P");
  return !word.starts_with("--") && (after_password || ToLower(word).starts_with("-p"));
}

Status Unrecognized(std::string_view word, const Flag* previous, Tools tool) {
  if (Trim(word).empty()) {
    return Error(
        "Unrecognized argument: {}; is there a space after a backslash, or a carriage return, at "
        "the end of a line?",
        Shown(word));
  }
  const std::string_view shown = word.substr(0, word.find_first_of("= \t\r\n"));
  const std::string_view name = WithoutDashes(shown).value_or("");
  ARROW_RETURN_NOT_OK(CheckBuilt(name));
  if (IsGenericOption(shown)) {
    return Error("Unrecognized argument: -{}; Hadoop's options come directly after the tool's name",
                 name.starts_with('D') ? "D" : name);
  }
  const Flag* named = FindFlag(shown).flag;
  if (tool == kJob &&
      (named != nullptr ? !Takes(tool, *named) : name == "import" || name == "export")) {
    return Error(
        "Unrecognized argument: {}; the saved tool and its flags come after -- and a space, as in "
        "--create NAME -- import FLAGS or --exec NAME -- FLAGS",
        shown);
  }
  if (named != nullptr && !Takes(tool, *named)) {
    return Error("Unrecognized argument: {}, which belongs to another tool", shown);
  }
  if (named != nullptr) {
    return Error(
        "Unrecognized argument: {} has more text or a line end in the same word; give a flag and "
        "its value as two words, or two lines of an options file",
        shown);
  }
  if (MayBePassword(shown, previous)) {
    return Error(
        "Unrecognized argument after {}, not shown as it may hold a password; a value with spaces "
        "needs quotes",
        previous != nullptr ? fmt::format("--{}", previous->name) : "the tool's name");
  }
  std::vector<std::string> names;
  for (const Flag& flag : Flags()) {
    if (Takes(tool, flag)) names.emplace_back(flag.name);
  }
  const std::optional<std::string> nearest = Nearest(name, names);
  return Error("Unrecognized argument: {}{}", shown,
               nearest ? fmt::format("; did you mean --{}?", *nearest) : "");
}

// Sqoop's parser strips one pair, whatever stands between them.
std::string_view WithoutDoubleQuotes(std::string_view value) {
  const bool quoted = value.size() >= 2 && value.front() == '"' && value.back() == '"';
  return quoted ? value.substr(1, value.size() - 2) : value;
}

Status Store(const Flag& flag, std::string_view value, Options& options) {
  if (flag.field == nullptr) return Status::OK();
  Options::Value& stored = options.*flag.field;
  if (!stored) {
    stored = value;
  } else if (flag.field == &Options::allow) {
    *stored += fmt::format(",{}", value);
  } else if (*stored != value) {
    return Error("--{} is given twice, with different values; keep one", flag.name);
  }
  return Status::OK();
}

Status TidyExtra(std::vector<std::string>& extra) {
  std::erase(extra, "--");
  for (const std::string& word : extra) {
    if (const Flag* flag = FindFlag(word).flag) {
      return Error("--{} stands after --, where Sqoop ignores it; move it in front", flag->name);
    }
  }
  return Status::OK();
}

}  // namespace

Result<std::vector<std::string>> ExpandOptionsFiles(Words words) {
  std::vector<std::string> expanded;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] != "--options-file") {
      expanded.push_back(words[i]);
    } else if (++i < words.size()) {
      ARROW_RETURN_NOT_OK(AddOptionsFile(words[i], expanded));
    } else {
      return Error("Missing argument for option: options-file");
    }
  }
  return expanded;
}

Result<Options> ParseArguments(Words words, Tools tool) {
  Options options;
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end()) options.extra.assign(dashes + 1, words.end());
  // Those of a job are another tool's command line.
  if (tool != kJob) ARROW_RETURN_NOT_OK(TidyExtra(options.extra));
  words = Words(words.begin(), dashes);
  ARROW_ASSIGN_OR_RAISE(options.properties, SiteProperties());
  ARROW_ASSIGN_OR_RAISE(options.typed_properties, TakeGenericOptions(words));
  for (const auto& [name, value] : options.typed_properties) options.properties[name] = value;

  const Flag* previous = nullptr;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].empty()) continue;  // An unset variable in quotes.
    auto [flag, value] = FindFlag(words[i]);
    if (flag == nullptr || !Takes(tool, *flag)) return Unrecognized(words[i], previous, tool);
    if (flag->value.empty()) {
      if (value) return Error("--{} takes no value", flag->name);
    } else if (!value) {
      ++i;
      if (i == words.size() || FindFlag(words[i]).flag != nullptr) {
        return Error("Missing argument for option: {}", flag->name);
      }
      value = words[i];
    }
    ARROW_RETURN_NOT_OK(Store(*flag, WithoutDoubleQuotes(value.value_or("")), options));
    previous = flag;
  }
  return options;
}

}  // namespace ladle::sqoop

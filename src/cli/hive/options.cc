#include "cli/hive/options.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/strings.h"
#include "hive/syntax/error.h"

namespace ladle::hive_cli {
namespace {

using Value = const std::string&;

Status Define(Options& options, std::string_view prefix, Value assignment) {
  const size_t equals = assignment.find('=');
  if (equals == 0 || equals == assignment.npos) return Error("write NAME=VALUE");
  options.settings[fmt::format("{}{}", prefix, assignment.substr(0, equals))] =
      assignment.substr(equals + 1);
  return Status::OK();
}

Status DefineVariable(Options& options, Value value) { return Define(options, "hivevar:", value); }

template <std::optional<std::string> Options::* kField>
Status SetOnce(Options& options, Value value) {
  if (options.*kField) return Error("it is given twice; keep one");
  options.*kField = value;
  return Status::OK();
}

template <std::vector<std::string> Options::* kField>
Status Append(Options& options, Value value) {
  (options.*kField).push_back(value);
  return Status::OK();
}

Status ChooseService(Options& options, Value service) {
  options.version |= service == "version";
  options.help |= service == "help";
  if (service == "cli" || service == "version" || service == "help") return Status::OK();
  return Error("Ladle has no {} service, and needs none to run HiveQL", Shown(service));
}

template <bool Options::* kField>
Status TurnOn(Options& options, Value /*none*/) {
  options.*kField = true;
  return Status::OK();
}

struct Option {
  std::string_view letter;
  std::string_view name;
  std::string_view value;  // Empty if it takes none.
  Status (*apply)(Options&, Value);
  std::string_view help;
};

constexpr auto kOptions = std::to_array<Option>({
    {"e", "", "SQL", SetOnce<&Options::statements>, "Run these statements"},
    {"f", "", "FILE", Append<&Options::files>, "Run the statements of a file"},
    {"i", "", "FILE", Append<&Options::init_files>, "Run a file first, in place of .hiverc"},
    {"", "check", "", TurnOn<&Options::check>, "List all that would be refused, and run nothing"},
    {"", "embedded", "", TurnOn<&Options::embedded>, "Run here, though the settings name a server"},
    {"", "database", "NAME", SetOnce<&Options::database>, "Start in this database"},
    {"", "hiveconf", "NAME=VALUE",
     [](Options& options, Value value) { return Define(options, "", value); }, "Give a setting"},
    {"", "hivevar", "NAME=VALUE", DefineVariable, "Give ${NAME} a value"},
    {"d", "define", "NAME=VALUE", DefineVariable, "The same"},
    {"", "allow", "KIND", [](Options& options, Value kinds) { return options.allowed.Add(kinds); },
     "Accept a kind of loss that Ladle would refuse"},
    {"S", "silent", "",
     [](Options& options, Value) { return Define(options, "", "hive.session.silent=true"); },
     "Leave out OK, timings and progress"},
    {"v", "verbose", "", TurnOn<&Options::verbose>, "Print each statement before its rows"},
    {"", "config", "DIRECTORY", SetOnce<&Options::configuration_directory>,
     "Take this for HIVE_CONF_DIR"},
    {"", "auxpath", "JARS", [](Options&, Value) { return Status::OK(); },
     "No effect, as Ladle runs no Java"},
    {"", "service", "NAME", ChooseService, "cli, version or help; or, before all else, beeline"},
    {"", "version", "", TurnOn<&Options::version>, "Print the version"},
    {"H", "help", "", TurnOn<&Options::help>, "Print this"},
});

// Hive takes one dash or two before any option.
const Option* FindOption(std::string_view word) {
  if (!word.starts_with('-')) return nullptr;
  word.remove_prefix(word.starts_with("--") ? 2 : 1);
  const auto* found = std::ranges::find_if(kOptions, [&](const Option& option) {
    return !word.empty() && (word == option.letter || word == option.name);
  });
  return found == kOptions.end() ? nullptr : found;
}

Status Unrecognized(std::string_view word) {
  if (!word.starts_with('-')) {
    return Error("unexpected argument {}; put statements in quotes after -e, or a file after -f",
                 Shown(word.substr(0, word.find('='))));
  }
  std::vector<std::string> known;
  for (const Option& option : kOptions) {
    if (!option.name.empty()) known.push_back(fmt::format("--{}", option.name));
  }
  return Error("Unrecognized option: {}{}", word, hive::DidYouMean(word, known));
}

}  // namespace

Result<Options> ParseOptions(Arguments words) {
  Options options;
  for (size_t next = 0; next < words.size();) {
    const std::string& word = words[next++];
    std::string spelled = word.substr(0, word.find('='));
    const Option* option = FindOption(spelled);
    std::optional<std::string> value;
    if (option != nullptr && spelled.size() < word.size()) {
      value = word.substr(spelled.size() + 1);
    } else if (option == nullptr && word.find_first_of(" \t\n=/.") != word.npos) {
      // As in -e"select 1" and -dday=1. A mistyped long option has none of those characters.
      option = FindOption(word.substr(0, 2));
      if (option != nullptr) {
        spelled.resize(2);
        value = word.substr(2);
      }
    }
    if (option == nullptr) return Unrecognized(word.starts_with('-') ? spelled : word);
    if (option->value.empty() && value) return Error("{} takes no value", spelled);
    if (!option->value.empty() && !value) {
      if (next == words.size()) return Error("Missing argument for option: {}", spelled);
      value = words[next++];
    }
    ARROW_RETURN_NOT_OK(At(spelled, option->apply(options, value.value_or(""))));
  }
  if (options.files.size() > 1 && !options.check) return Error("-f: it is given twice; keep one");
  if (options.statements && !options.files.empty()) {
    return Error("The '-e' and '-f' options cannot be specified simultaneously");
  }
  return options;
}

std::string Usage() {
  std::string usage =
      "usage: hive [OPTIONS]\n\nRuns HiveQL. Without -e or -f, it reads standard input.\n\n";
  for (const Option& option : kOptions) {
    const std::string letter = option.letter.empty() ? "" : fmt::format("-{}", option.letter);
    const std::string name =
        option.name.empty() ? "" : fmt::format("{}--{}", letter.empty() ? "" : ", ", option.name);
    usage += fmt::format("  {:<26}{}\n", fmt::format("{}{} {}", letter, name, option.value),
                         option.help);
  }
  return usage;
}

}  // namespace ladle::hive_cli

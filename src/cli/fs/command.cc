// The command line of `ladle fs`, which is that of `hadoop fs`.
#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "cli/commands.h"
#include "cli/fs/shell.h"

namespace ladle {
namespace {

// Hadoop's, for a command line that it does not understand.
constexpr int kUsageExitCode = 255;

struct Command {
  std::string_view name;
  // What it takes, separated by spaces, without dashes.
  std::string_view options;
  std::string_view operands;
  std::string_view help;
  void (*run)(fs_shell::Shell&);
  // Whether it takes just one option and one path.
  bool one_of_each = false;
  size_t fewest_paths = 1;
  // The path when none is given.
  std::string_view default_path;
  // For a deprecated name: the option that it stands for.
  std::string_view implied_option;
};

constexpr auto kCommands = std::to_array<Command>({
    {.name = "cat",
     .options = "ignoreCrc",
     .operands = "<src> ...",
     .help = "Print files.",
     .run = fs_shell::Concatenate},
    {.name = "copyFromLocal",
     .options = "f",
     .operands = "<localsrc> ... <dst>",
     .help = "The same as -put.",
     .run = fs_shell::Put},
    {.name = "copyToLocal",
     .options = "f ignoreCrc",
     .operands = "<src> ... <localdst>",
     .help = "The same as -get.",
     .run = fs_shell::Get},
    {.name = "get",
     .options = "f ignoreCrc",
     .operands = "<src> ... <localdst>",
     .help = "Copy files and directories to this machine. -f replaces files.",
     .run = fs_shell::Get},
    {.name = "ls",
     .options = "C d h R t S r",
     .operands = "[<path> ...]",
     .help = "List files: -C only their paths, -d directories themselves, -h with readable sizes,\n"
             "  -R at every depth, -t newest first, -S largest first, -r in reverse.",
     .run = fs_shell::List,
     .default_path = "."},
    {.name = "mkdir",
     .options = "p",
     .operands = "<path> ...",
     .help = "Create directories. -p creates their parents too, and accepts those that exist.",
     .run = fs_shell::MakeDirectories},
    {.name = "mv",
     .operands = "<src> ... <dst>",
     .help = "Rename a path, or move paths into a directory. Nothing is replaced.",
     .run = fs_shell::Move,
     .fewest_paths = 2},
    {.name = "put",
     .options = "f",
     .operands = "<localsrc> ... <dst>",
     .help =
         "Copy files and directories from this machine; - is standard input. -f replaces files.",
     .run = fs_shell::Put},
    {.name = "rm",
     .options = "f r R skipTrash",
     .operands = "<src> ...",
     .help = "Remove files for good; with -r or -R, directories too. -f accepts missing ones.",
     .run = fs_shell::Remove},
    {.name = "rmr",
     .options = "f skipTrash",
     .operands = "<src> ...",
     .help = "The same as -rm -r.",
     .run = fs_shell::Remove,
     .implied_option = "r"},
    {.name = "test",
     .options = "d e f s z",
     .operands = "<path>",
     .help = "Exit with 0 if the path: -d is a directory, -e exists, -f is a file, -s is not\n"
             "  empty, -z is empty.",
     .run = fs_shell::Test,
     .one_of_each = true},
});

// They say how HDFS spreads a file over its nodes, which changes nothing here.
constexpr auto kHarmlessProperties =
    std::to_array<std::string_view>({"dfs.replication", "dfs.blocksize", "dfs.block.size"});
constexpr auto kOtherGenericOptions =
    std::to_array<std::string_view>({"-conf", "-jt", "-files", "-libjars", "-archives"});

// With or without its dash.
const Command* FindCommand(std::string_view name) {
  if (name.starts_with('-')) name.remove_prefix(1);
  const auto* found = std::ranges::find(kCommands, name, &Command::name);
  return found == kCommands.end() ? nullptr : found;
}

std::string Synopsis(const Command& command) {
  if (command.options.empty()) return fmt::format("-{} {}", command.name, command.operands);
  const std::vector<std::string_view> options = SplitOn(command.options, ' ');
  if (command.one_of_each) {
    return fmt::format("-{} -[{}] {}", command.name, fmt::join(options, ""), command.operands);
  }
  return fmt::format("-{} [-{}] {}", command.name, fmt::join(options, "] [-"), command.operands);
}

int RefuseCommandLine(std::string_view message) {
  fmt::println(stderr, "{}\nUsage: hadoop fs [generic options]", message);
  for (const Command& command : kCommands) fmt::println(stderr, "\t[{}]", Synopsis(command));
  fmt::println(stderr, "\t[-help [cmd ...]]");
  return kUsageExitCode;
}

int RefuseCommand(std::string_view word) {
  const std::string hint =
      FindCommand(word) != nullptr
          ? fmt::format("Did you mean -{}?  This command begins with a dash.", word)
          : "Ladle has only the commands below.";
  return RefuseCommandLine(fmt::format("{}: Unknown command\n{}", word, hint));
}

int Help(Arguments names) {
  for (const std::string& name : names) {
    if (FindCommand(name) == nullptr) return RefuseCommand(name);
  }
  const auto describe = [](const Command& command) {
    fmt::println("{} :\n  {}", Synopsis(command), command.help);
  };
  if (names.empty()) std::ranges::for_each(kCommands, describe);
  for (const std::string& name : names) describe(*FindCommand(name));
  return 0;
}

// Takes them from the front of `words`. Returns the default file system, if they name one.
Result<std::optional<std::string>> TakeGenericOptions(Arguments& words) {
  std::optional<std::string> default_url;
  while (!words.empty() && (words[0].starts_with("-D") || words[0] == "-fs")) {
    const bool apart = words[0] == "-D" || words[0] == "-fs";
    if (apart && words.size() == 1) return Error("{}: its value is missing", words[0]);
    std::string setting = apart ? words[1] : words[0].substr(2);
    if (words[0] == "-fs") setting.insert(0, "fs.defaultFS=");
    const std::string property = setting.substr(0, setting.find('='));
    if (property == setting) return Error("-D {}: write it as NAME=VALUE", property);
    if (property == "fs.defaultFS" || property == "fs.default.name") {
      default_url = setting.substr(property.size() + 1);
    } else if (std::ranges::count(kHarmlessProperties, property) == 0) {
      return Error("-D {}: Ladle does not apply this property; leave it out", property);
    }
    words = words.subspan(apart ? 2 : 1);
  }
  if (!words.empty() && std::ranges::count(kOtherGenericOptions, words[0]) > 0) {
    return Error("{}: Ladle does not take this option; leave it out", words[0]);
  }
  return default_url;
}

struct Call {
  std::set<std::string> options;
  std::vector<std::string> paths;
};

Result<Call> Parse(const Command& command, Arguments words) {
  Call call;
  const std::vector<std::string_view> known = SplitOn(command.options, ' ');
  while (!words.empty() && words[0].starts_with('-') && words[0] != "-") {
    const std::string& word = words[0];
    words = words.subspan(1);
    if (word == "--") break;
    if (std::ranges::count(known, word.substr(1)) == 0) return Error("Illegal option {}", word);
    call.options.insert(word.substr(1));
  }
  call.paths.assign(words.begin(), words.end());
  if (words.size() < command.fewest_paths && command.default_path.empty()) {
    return Error("Not enough arguments: expected {} but got {}", command.fewest_paths,
                 words.size());
  }
  if (words.empty()) call.paths.emplace_back(command.default_path);
  if (command.one_of_each) {
    if (words.size() > 1) return Error("Too many arguments: expected 1 but got {}", words.size());
    if (call.options.empty()) return Error("No test flag given");
    if (call.options.size() > 1) return Error("Only one test flag is allowed");
  }
  // An unset variable in a script must not mean the home directory.
  if (std::ranges::count(call.paths, "") > 0) {
    return Error("Can not create a Path from an empty string");
  }
  return call;
}

}  // namespace

int FsCommand(Arguments arguments) {
  const Result<std::optional<std::string>> default_url = TakeGenericOptions(arguments);
  if (!default_url.ok()) return RefuseCommandLine(default_url.status().message());
  if (arguments.empty()) return RefuseCommandLine("No command given");
  const std::string& word = arguments.front();
  if (word == "-help" || word == "--help" || word == "-usage") return Help(arguments.subspan(1));
  const Command* command = FindCommand(word);
  if (command == nullptr || !word.starts_with('-')) return RefuseCommand(word);

  Result<Call> call = Parse(*command, arguments.subspan(1));
  if (!call.ok()) {
    fmt::println(stderr, "{}: {}\nUsage: hadoop fs [generic options] {}", word,
                 call.status().message(), Synopsis(*command));
    return kUsageExitCode;
  }
  if (!command->implied_option.empty()) {
    fmt::println(stderr, "{}: DEPRECATED: Please use '-rm -r' instead.", command->name);
    call->options.emplace(command->implied_option);
  }
  const auto workspace = Workspace::Open();
  if (!workspace.ok()) {
    fmt::println(stderr, "{}: {}", command->name, workspace.status().message());
    return 1;
  }
  if (*default_url) (*workspace)->file_systems.Configure({{"fs.defaultFS", **default_url}});
  fs_shell::Shell shell(**workspace, std::string(command->name), std::move(call->options),
                        std::move(call->paths));
  command->run(shell);
  return shell.failed() ? 1 : 0;
}

}  // namespace ladle

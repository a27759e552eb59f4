// The command line of `ladle fs`, which is that of `hadoop fs`.
#include <algorithm>
#include <array>
#include <cstdio>

#include "base/strings.h"
#include "cli/commands.h"
#include "cli/fs/command_line.h"
#include "cli/fs/commands.h"
#include "cli/generic_options.h"

namespace ladle {
namespace {

// Hadoop's, for a command line that it does not understand.
constexpr int kUsageExitCode = 255;
constexpr std::string_view kUsage = "Usage: hadoop fs [generic options]";

struct Command {
  std::string_view name;
  // What it takes, separated by spaces, without the first dash. A colon follows one with a value.
  std::string_view options;
  std::string_view synopsis;
  std::string_view help;
  Status (*run)(fs_shell::Shell&);
  // Of the operands.
  size_t fewest = 1;
  size_t most = SIZE_MAX;
  // The path when none is given.
  std::string_view default_path;
  // Whether the first operand may start with a dash.
  bool dashed_operands = false;
  // For a deprecated name: what it stands for, whose last letter is an option.
  std::string_view instead;
};

// Of the copies' options, -d and -q say only how Hadoop goes about it.
constexpr auto kCommands = std::to_array<Command>({
    {.name = "appendToFile",
     .synopsis = "<localsrc> ... <dst>",
     .help =
         "Add files of this machine to the end of a file, which may be new; - is standard input.",
     .run = fs_shell::Append},
    {.name = "cat",
     .options = "ignoreCrc",
     .synopsis = "[-ignoreCrc] <src> ...",
     .help = "Print files.",
     .run = fs_shell::Concatenate},
    {.name = "chgrp",
     .options = "R",
     .synopsis = "[-R] GROUP PATH...",
     .help = "Set the group; with -R, at every depth.",
     .run = fs_shell::ChangeGroup,
     .fewest = 2},
    {.name = "chmod",
     .options = "R",
     .synopsis = "[-R] <MODE[,MODE]... | OCTALMODE> PATH...",
     .help = "Set the permissions, as in 750 or g+w,o-rx; with -R, at every depth.",
     .run = fs_shell::ChangeMode,
     .fewest = 2,
     .dashed_operands = true},
    {.name = "chown",
     .options = "R",
     .synopsis = "[-R] [OWNER][:[GROUP]] PATH...",
     .help = "Set the owner, the group or both; with -R, at every depth.",
     .run = fs_shell::ChangeOwner,
     .fewest = 2},
    {.name = "copyFromLocal",
     .options = "f p d t: q:",
     .synopsis = "[-f] [-p] [-d] [-t <thread count>] <localsrc> ... <dst>",
     .help = "The same as -put.",
     .run = fs_shell::Put},
    {.name = "copyToLocal",
     .options = "f p ignoreCrc t: q:",
     .synopsis = "[-f] [-p] [-ignoreCrc] [-t <thread count>] <src> ... <localdst>",
     .help = "The same as -get.",
     .run = fs_shell::Get},
    {.name = "count",
     .options = "q h v u",
     .synopsis = "[-q] [-h] [-v] [-u] <path> ...",
     .help = "Count directories, files and bytes: -q with the quotas, -u only the quotas, -h with "
             "readable sizes, -v with a heading.",
     .run = fs_shell::Count},
    {.name = "cp",
     .options = "f p d t: q:",
     .synopsis = "[-f] [-p] [-d] [-t <thread count>] <src> ... <dst>",
     .help = "Copy files and directories, on one file system or between two. The options are those "
             "of -put.",
     .run = fs_shell::Copy,
     .fewest = 2},
    {.name = "df",
     .options = "h",
     .synopsis = "[-h] [<path> ...]",
     .help = "Show the capacity of a file system; with -h, in readable sizes.",
     .run = fs_shell::DiskFree,
     .fewest = 0,
     .default_path = "/"},
    {.name = "du",
     .options = "s h v",
     .synopsis = "[-s] [-h] [-v] <path> ...",
     .help = "Show the size of each entry, without and with its replicas: -s of the path as a "
             "whole, -h readably, -v with a heading.",
     .run = fs_shell::DiskUsage,
     .fewest = 0,
     .default_path = "."},
    {.name = "dus",
     .options = "h v",
     .synopsis = "[-h] <path> ...",
     .help = "The same as -du -s.",
     .run = fs_shell::DiskUsage,
     .fewest = 0,
     .default_path = ".",
     .instead = "du -s"},
    {.name = "expunge",
     .options = "immediate fs:",
     .synopsis = "[-immediate] [-fs <path>]",
     .help = "Remove what has been in the trash for fs.trash.interval, and start that time for the "
             "rest. -immediate removes it all.",
     .run = fs_shell::Expunge,
     .fewest = 0,
     .most = 0},
    {.name = "find",
     .synopsis = "<path> ... <expression> ...",
     .help = "Print the paths, at every depth, that pass each -name PATTERN and -iname PATTERN. "
             "-print0 ends each with a NUL.",
     .run = fs_shell::Find,
     .fewest = 0,
     .dashed_operands = true},
    {.name = "get",
     .options = "f p ignoreCrc t: q:",
     .synopsis = "[-f] [-p] [-ignoreCrc] [-t <thread count>] <src> ... <localdst>",
     .help = "Copy files and directories to this machine. The options are those of -put.",
     .run = fs_shell::Get},
    {.name = "getfacl",
     .options = "R",
     .synopsis = "[-R] <path>",
     .help = "Show the access control list; with -R, at every depth.",
     .run = fs_shell::GetAcl,
     .fewest = 0},
    {.name = "getmerge",
     .options = "nl skip-empty-file",
     .synopsis = "[-nl] [-skip-empty-file] <src> <localdst>",
     .help = "Join files, and those of directories, into one on this machine. -nl adds a line end "
             "after each, or with -skip-empty-file after each that is not empty.",
     .run = fs_shell::GetMerged,
     .fewest = 2},
    {.name = "head",
     .synopsis = "<file>",
     .help = "Print the first kilobyte.",
     .run = fs_shell::Head,
     .most = 1},
    {.name = "ls",
     .options = "C d h q R t S r u",
     .synopsis = "[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [-u] [<path> ...]",
     .help = "List files: -C only their paths, -d directories themselves, -h with readable sizes, "
             "-q with ? for control characters, -R at every depth, -t newest first, -S largest "
             "first, -r in reverse, -u by the time of access.",
     .run = fs_shell::List,
     .fewest = 0,
     .default_path = "."},
    {.name = "lsr",
     .options = "C h q t S r u",
     .synopsis = "[<path> ...]",
     .help = "The same as -ls -R.",
     .run = fs_shell::List,
     .fewest = 0,
     .default_path = ".",
     .instead = "ls -R"},
    {.name = "mkdir",
     .options = "p",
     .synopsis = "[-p] <path> ...",
     .help = "Create directories. -p creates their parents too, and accepts those that exist.",
     .run = fs_shell::MakeDirectories},
    {.name = "moveFromLocal",
     .options = "f p d",
     .synopsis = "[-f] [-p] [-d] <localsrc> ... <dst>",
     .help = "As -put, and then remove from this machine what was copied.",
     .run = fs_shell::MoveFromLocal},
    {.name = "mv",
     .synopsis = "<src> ... <dst>",
     .help = "Rename a path, or move paths into a directory. Nothing is replaced.",
     .run = fs_shell::Move,
     .fewest = 2},
    {.name = "put",
     .options = "f p d t: q:",
     .synopsis = "[-f] [-p] [-d] [-t <thread count>] <localsrc> ... <dst>",
     .help =
         "Copy files and directories from this machine; - is standard input. -f replaces files, -p "
         "keeps times, owners and permissions, and -t 1 copies one file at a time.",
     .run = fs_shell::Put},
    {.name = "rm",
     .options = "f r R skipTrash",
     .synopsis = "[-f] [-r|-R] [-skipTrash] <src> ...",
     .help = "Remove files; with -r or -R, directories too. -f accepts missing ones. Where there "
             "is a trash they go there, unless -skipTrash.",
     .run = fs_shell::Remove},
    {.name = "rmdir",
     .options = "-ignore-fail-on-non-empty",
     .synopsis = "[--ignore-fail-on-non-empty] <dir> ...",
     .help = "Remove empty directories.",
     .run = fs_shell::RemoveDirectories},
    {.name = "rmr",
     .options = "f skipTrash",
     .synopsis = "[-f] [-skipTrash] <src> ...",
     .help = "The same as -rm -r.",
     .run = fs_shell::Remove,
     .instead = "-rm -r"},
    {.name = "setfacl",
     .options = "b k R m x -set",
     .synopsis = "[-R] [{-b|-k} {-m|-x <acl_spec>} <path>]|[--set <acl_spec> <path>]",
     .help =
         "Change the access control list: -m adds entries such as user:ann:r-x, -x removes some, "
         "--set replaces all, -b removes all and -k the default ones. -R does so at every depth.",
     .run = fs_shell::SetAcl,
     .fewest = 0},
    {.name = "setrep",
     .options = "R w",
     .synopsis = "[-R] [-w] <rep> <path> ...",
     .help = "Set how many replicas HDFS keeps of the files, at every depth.",
     .run = fs_shell::SetReplication,
     .fewest = 2},
    {.name = "stat",
     .synopsis = "[format] <path> ...",
     .help = "Print %a and %A the permissions, %b the size, %F the kind, %g the group, %n the "
             "name, %o the block size, %r the replicas, %u the owner, and the times of access and "
             "change: %x and %y in UTC, %X and %Y in milliseconds.",
     .run = fs_shell::Stat},
    {.name = "tail",
     .options = "f s:",
     .synopsis = "[-f] [-s <sleep interval>] <file>",
     .help = "Print the last kilobyte. -f goes on to print what is added, looking every -s "
             "milliseconds.",
     .run = fs_shell::Tail,
     .most = 1},
    {.name = "test",
     .options = "d e f s z",
     .synopsis = "-[defsz] <path>",
     .help = "Exit with 0 if the path: -d is a directory, -e exists, -f is a file, -s is not "
             "empty, -z is empty.",
     .run = fs_shell::Test,
     .most = 1},
    {.name = "text",
     .options = "ignoreCrc",
     .synopsis = "[-ignoreCrc] <src> ...",
     .help = "Print files as text: decompressed, a SequenceFile as keys and values, and Avro, "
             "Parquet and ORC as JSON.",
     .run = fs_shell::Text},
    {.name = "touch",
     .options = "a m c t:",
     .synopsis = "[-a] [-m] [-t yyyyMMdd:HHmmss] [-c] <path> ...",
     .help = "Set the times of access and change, or with -a or -m one of them, to now or to -t. A "
             "missing file is created, unless -c.",
     .run = fs_shell::Touch},
    {.name = "touchz",
     .synopsis = "<path> ...",
     .help = "Create empty files.",
     .run = fs_shell::TouchEmpty},
});

// With or without its dash.
const Command* FindCommand(std::string_view name) {
  if (name.starts_with('-')) name.remove_prefix(1);
  const auto* found = std::ranges::find(kCommands, name, &Command::name);
  return found == kCommands.end() ? nullptr : found;
}

std::string Synopsis(const Command& command) {
  return fmt::format("-{} {}", command.name, command.synopsis);
}

void PrintUsage(FILE* stream) {
  fmt::println(stream, "{}", kUsage);
  for (const Command& command : kCommands) fmt::println(stream, "\t[{}]", Synopsis(command));
  fmt::println(stream,
               "\t[-help [cmd ...]]\n\t[-usage [cmd ...]]\n\n"
               "The generic options are -D NAME=VALUE, -conf FILE and -fs URL.");
}

int RefuseCommandLine(std::string_view message) {
  fmt::println(stderr, "{}", message);
  PrintUsage(stderr);
  return kUsageExitCode;
}

int RefuseCommand(std::string_view word) {
  const std::string hint =
      FindCommand(word) != nullptr
          ? fmt::format("Did you mean -{}?  This command begins with a dash.", word)
          : "Ladle has only the commands below.";
  return RefuseCommandLine(fmt::format("{}: Unknown command\n{}", word, hint));
}

int RefuseCall(const Command& command, const Status& failure) {
  fmt::println(stderr, "-{}: {}\n{} {}", command.name, failure.message(), kUsage,
               Synopsis(command));
  return kUsageExitCode;
}

void PrintHelp(const Command& command) {
  constexpr size_t kWidth = 80;
  fmt::println("{} :", Synopsis(command));
  for (std::string_view rest = command.help; !rest.empty();) {
    const size_t size = rest.size() <= kWidth ? rest.size() : rest.rfind(' ', kWidth);
    fmt::println("  {}", rest.substr(0, size));
    rest = Trim(rest.substr(size));
  }
}

bool AsksForHelp(std::string_view word) {
  return word == "-help" || word == "--help" || word == "-usage";
}

// `word` is -help or -usage.
int Help(std::string_view word, Arguments names) {
  for (const std::string& name : names) {
    if (FindCommand(name) != nullptr) continue;
    return RefuseCommandLine(fmt::format("{}: `{}': Unknown command", word, name));
  }
  const bool is_brief = word == "-usage";
  if (names.empty() && is_brief) PrintUsage(stdout);
  if (names.empty() && !is_brief) std::ranges::for_each(kCommands, PrintHelp);
  for (const std::string& name : names) {
    if (is_brief) {
      fmt::println("{} {}", kUsage, Synopsis(*FindCommand(name)));
    } else {
      PrintHelp(*FindCommand(name));
    }
  }
  return 0;
}

Result<fs_shell::Call> Parse(const Command& command, Arguments words) {
  fs_shell::Call call;
  const std::vector<std::string_view> known = SplitOn(command.options, ' ');
  const auto is_known = [&](const std::string& name) {
    return std::ranges::count(known, name) > 0;
  };
  for (; !words.empty() && words[0].starts_with('-') && words[0] != "-"; words = words.subspan(1)) {
    const std::string name = words[0].substr(1);
    if (name == "-") {
      words = words.subspan(1);
      break;
    }
    if (is_known(name + ":")) {
      if (words.size() == 1) return Error("Missing argument for option: {}", name);
      words = words.subspan(1);
      call.options[name] = words[0];
    } else if (is_known(name) && !name.ends_with(':')) {
      call.options[name];
    } else if (command.dashed_operands) {
      break;
    } else {
      return Error("Illegal option -{}", name);
    }
  }
  if (words.size() < command.fewest) {
    return Error("Not enough arguments: expected {} but got {}", command.fewest, words.size());
  }
  if (words.size() > command.most) {
    return Error("Too many arguments: expected {} but got {}", command.most, words.size());
  }
  // An unset variable in a script must not mean the home directory.
  if (std::ranges::count(words, "") > 0) return Error("Can not create a Path from an empty string");
  call.operands.assign(words.begin(), words.end());
  if (words.empty() && !command.default_path.empty()) {
    call.operands.emplace_back(command.default_path);
  }
  if (!command.instead.empty()) call.options[{command.instead.back()}];
  return call;
}

}  // namespace

Status CheckFsCommand(Arguments arguments) {
  ARROW_RETURN_NOT_OK(TakeGenericOptions(arguments));
  if (arguments.empty()) return Error("No command given");
  const std::string& word = arguments.front();
  if (AsksForHelp(word)) return Status::OK();
  const Command* command = FindCommand(word);
  if (command == nullptr || !word.starts_with('-'))
    return Error("{}: Unknown command; -usage lists them", word);
  return At(word, Parse(*command, arguments.subspan(1)).status());
}

int FsCommand(Arguments arguments) {
  const Result<Properties> properties = TakeGenericOptions(arguments);
  if (!properties.ok()) return RefuseCommandLine(properties.status().message());
  if (arguments.empty()) return RefuseCommandLine("No command given");
  const std::string& word = arguments.front();
  if (AsksForHelp(word)) return Help(word, arguments.subspan(1));
  const Command* command = FindCommand(word);
  if (command == nullptr || !word.starts_with('-')) return RefuseCommand(word);

  Result<fs_shell::Call> call = Parse(*command, arguments.subspan(1));
  if (!call.ok()) return RefuseCall(*command, call.status());
  if (!command->instead.empty()) {
    fmt::println(stderr, "{}: DEPRECATED: Please use '{}' instead.", command->name,
                 command->instead);
  }
  const auto workspace = Workspace::Open();
  if (!workspace.ok()) {
    fmt::println(stderr, "{}: {}", command->name, workspace.status().message());
    return 1;
  }
  (*workspace)->file_systems.Configure(*properties);
  fs_shell::Shell shell(**workspace, std::string(command->name), std::move(*call));
  const Status outcome = command->run(shell);
  if (shell.misused()) return RefuseCall(*command, outcome);
  shell.Check(outcome);
  shell.Check(fs_shell::Flush());
  return shell.failed() ? 1 : 0;
}

}  // namespace ladle

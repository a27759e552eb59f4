#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <exception>
#include <string_view>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/process_arguments.h"
#include "cli/sqoop/command.h"
#include "jobs/spark/spark.h"

namespace ladle {
namespace {

struct Command {
  std::string_view name;
  int (*run)(Arguments);
  std::string_view summary;
};

// Besides Sqoop's tools.
constexpr auto kCommands = std::to_array<Command>({
    {"beeline", BeelineCommand, "Run HiveQL on a HiveServer2, as the beeline program does"},
    {"copy", CopyCommand, "Copy rows between databases, Hive, HBase and files"},
    {"crawl", CrawlCommand, "Make rows of web pages"},
    {"fs", FsCommand, "List, copy and remove files, as hadoop fs does"},
    {"hadoop", HadoopCommand, "Run fs or the LZO indexer, as the hadoop program does"},
    {"hbase", HBaseCommand, "Create, read, change and drop HBase tables"},
    {"hdfs", HdfsCommand, "Run fs by the name dfs, as the hdfs program does"},
    {"history", RunsCommand, "The same as runs"},
    {"hive", HiveCommand, "Run HiveQL, as the hive program does"},
    {"resumable", ResumableCommand, "List or discard what is kept for --resume"},
    {"runs", RunsCommand, "List past runs, or show one"},
    {"server", ServerCommand, "Serve Sqoop 2's API and the web console, and run schedules"},
    {"shell", ShellCommand, "Define and run links and jobs on a server, as sqoop2-shell does"},
    {"shims", ShimsCommand, "Create links named sqoop, hive, hadoop, ... for existing scripts"},
    {"sqoop", SqoopCommand, "Run one of the tools above, as the sqoop program does"},
    {"verify", VerifyCommand, "Compare the rows of two tables or sets of files, by value"},
});

const Command* FindCommand(std::string_view name) {
  const auto* found = std::ranges::find(kCommands, name, &Command::name);
  return found == kCommands.end() ? nullptr : found;
}

int Help() {
  fmt::println("usage: ladle COMMAND [ARGS]\n\nAvailable commands:");
  sqoop::PrintTools();
  for (const Command& command : kCommands) sqoop::PrintCommand(command.name, command.summary);
  fmt::println("\nSee 'ladle help COMMAND' for information on a specific command.");
  return 0;
}

// What the name of a shim stands for: nothing for `ladle` itself.
std::vector<std::string> WordsOfProgram(std::string_view path) {
  const std::string name(path.substr(path.rfind('/') + 1));
  if (name.starts_with("sqoop-")) return {"sqoop", name.substr(name.find('-') + 1)};
  if (name.starts_with("sqoop2-")) return {name.substr(name.find('-') + 1)};
  if (FindCommand(name) != nullptr) return {name};
  return {};
}

// A file or a socket that took a closed stream's number would get the log or the rows. Rows with
// nowhere to go stay an error, so standard output is opened for reading.
void FillClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int Dispatch(std::vector<std::string> words) {
  if (words.empty()) {
    Help();
    return 1;
  }
  if (words[0] == "spark-task") return spark::RunSparkTask();
  if (words[0] == "--version") words[0] = "version";
  if (words[0] == "--help" || words[0] == "-h") words[0] = "help";
  if (words[0] == "help" && words.size() == 1) return Help();
  if (words[0] == "help" && FindCommand(words[1]) != nullptr) words = {words[1], "--help"};
  const Command* command = FindCommand(words[0]);
  return command != nullptr ? command->run(Arguments(words).subspan(1)) : SqoopCommand(words);
}

}  // namespace
}  // namespace ladle

int main(int argc, char** argv) try {
  // A closed pipe or a file past its limit is then an error that the work can undo and report.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // The HDFS crate would start a thread for each core, and takes no other word for it.
  setenv("TOKIO_WORKER_THREADS", "4", /*replace=*/0);
  ladle::FillClosedStreams();
  std::vector<std::string> words = ladle::WordsOfProgram(argv[0]);
  words.insert(words.end(), argv + 1, argv + argc);
  ladle::HideSecrets({argv + 1, argv + argc},
                     /*is_beeline=*/!words.empty() && words[0] == "beeline");
  const int code = ladle::Dispatch(std::move(words));
  if (code != 0 || std::fflush(stdout) == 0) return code;
  std::perror("ladle: cannot write to standard output");
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "ladle: %s\n", error.what());
  return 1;
}

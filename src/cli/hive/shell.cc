#include "cli/hive/shell.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <utility>

#include <unistd.h>

#include "base/child_process.h"
#include "base/confinement.h"
#include "base/interrupt.h"
#include "base/local_file.h"
#include "base/strings.h"
#include "cli/hive/printer.h"
#include "cli/hive/programs.h"
#include "cli/hive/session_commands.h"
#include "fs/whole_file.h"
#include "hive/syntax/parser.h"

namespace ladle::hive_cli {
namespace {

constexpr int kMissingFileExitCode = 3;
constexpr size_t kMostOpenFiles = 32;

std::vector<std::string> StartUpFiles() {
  std::vector<std::string> files;
  const auto look_in = [&](const std::filesystem::path& directory) {
    const std::string file = (directory / ".hiverc").lexically_normal();
    if (access(file.c_str(), F_OK) == 0 && std::ranges::count(files, file) == 0)
      files.push_back(file);
  };
  if (const auto home = EnvironmentVariable("HIVE_HOME")) look_in(*home + "/bin");
  if (const auto directory = hive::ConfigurationDirectory()) look_in(*directory);
  if (const auto home = EnvironmentVariable("HOME")) look_in(*home);
  return files;
}

void SayDone(const Printer& printer, std::chrono::duration<double> taken) {
  for (const std::string& line : printer.reports()) fmt::println(stderr, "{}", line);
  fmt::println(stderr, "OK\nTime taken: {:.3f} seconds{}", taken.count(),
               printer.rows() == 0 ? "" : fmt::format(", Fetched: {} row(s)", printer.rows()));
}

}  // namespace

Shell::Shell(const Options& options, const Workspace& workspace, hive::Configuration configuration)
    : options_(options),
      workspace_(workspace),
      configuration_(std::move(configuration)),
      warehouse_({workspace.settings, workspace.file_systems, workspace.journal, configuration_,
                  options.allowed}) {}

int Shell::Initialise() {
  is_initialising_ = true;
  int code = options_.database ? Run({.text = "use " + *options_.database}) : 0;
  for (const auto& file : options_.init_files.empty() ? StartUpFiles() : options_.init_files) {
    if (code == 0) code = RunFile(file);
  }
  is_initialising_ = false;
  return code;
}

int Shell::RunAll(const std::vector<Piece>& pieces) {
  int code = 0;
  for (const Piece& piece : pieces) {
    if (has_quit_) break;
    code = Run(piece);
    if (code == kInterruptedExitCode) break;
    if (code != 0 && !configuration_.Flag("hive.cli.errors.ignore")) break;
  }
  return code;
}

int Shell::RunScript(std::string_view text) {
  Script script;
  std::vector<Piece> pieces = script.Add(WithoutByteOrderMark(text));
  if (std::optional<Piece> last = script.Finish()) pieces.push_back(std::move(*last));
  return RunAll(pieces);
}

int Shell::RunFile(const std::string& typed) {
  const Result<std::string> text = ReadScript(typed);
  if (!text.ok()) {
    fmt::println(stderr, "Could not open input file for reading. ({})", text.status().message());
    return kMissingFileExitCode;
  }
  if (open_files_.size() == kMostOpenFiles) {
    return Fail(
        "", Error("scripts source one another {} deep; does one source itself?", kMostOpenFiles));
  }
  open_files_.push_back(typed);
  const int code = RunScript(*text);
  open_files_.pop_back();
  return code;
}

Result<std::string> Shell::ReadScript(const std::string& typed) const {
  if (typed.find(":/") == typed.npos) return ReadSmallFile(typed);
  ARROW_ASSIGN_OR_RAISE(const Location file, workspace_.file_systems.ResolveLocal(typed));
  return ReadWhole(file);
}

std::string Shell::Prompt() const {
  const std::string prompt = configuration_.Text("hive.cli.prompt");
  return configuration_.Flag("hive.cli.print.current.db")
             ? fmt::format("{} ({})", prompt, warehouse_.database())
             : prompt;
}

int Shell::Run(const Piece& piece) {
  const Result<std::string> text = configuration_.Substitute(piece.text);
  if (!text.ok()) return Fail("", text.status());
  const std::string_view trimmed = Trim(*text);
  if (trimmed.empty()) return 0;
  return IsCommand(trimmed) ? RunCommand(trimmed) : RunStatement(*text, piece.at);
}

int Shell::RunStatement(std::string_view text, hive::Position at) {
  const auto started = std::chrono::steady_clock::now();
  if (options_.verbose && !is_initialising_) {
    if (const int code = Fail("", Print(fmt::format("{}\n", Trim(text)))); code != 0) return code;
  }
  const Result<hive::Statement> statement = hive::Parse(text, at);
  Printer printer(configuration_.Flag("hive.cli.print.header"));
  const auto summary = std::make_shared<Summary>();
  const InterruptScope interrupts;
  Status status = warehouse_.Run(text, statement, printer, summary, interrupts.token());
  if (status.ok()) status = printer.Finish();
  if (!status.ok() && !printer.lost_reader())
    return Fail(statement.ok() ? "SemanticException" : "ParseException", status);

  // What the statement made of bad data is no chatter, so -S keeps it.
  for (const std::string& line : summary->TakeLines()) fmt::println(stderr, "WARNING: {}", line);
  if (!is_initialising_ && !configuration_.Flag("hive.session.silent")) {
    SayDone(printer, std::chrono::steady_clock::now() - started);
  }
  if (!interrupts.token().stop_requested()) return 0;
  fmt::println(stderr, "interrupted, just after the statement was complete");
  return kInterruptedExitCode;
}

int Shell::RunCommand(std::string_view text) {
  if (text.starts_with('!')) {
    if (const int code = Fail("", CheckUnconfined("! and other programs")); code != 0) return code;
    const Result<int> code = RunProgram(SplitWords(text.substr(1)));
    if (!code.ok()) return Fail("", code.status());
    if (*code != 0) fmt::println(stderr, "Command failed with exit code = {}", *code);
    return *code;
  }
  const auto [word, argument] = TakeWord(text);
  if (word == "set") return Fail("", Set(argument));
  if (word == "add") return Fail("", AddResource(warehouse_, argument));
  if (word == "dfs") return RunDfs(argument);
  if (word == "source") {
    const int code = Fail("", CheckUnconfined("source"));
    return code != 0 ? code : RunFile(std::string(argument));
  }
  if (!argument.empty()) return Fail("", Error("{} takes nothing after it", ToUpper(word)));
  if (word == "reset") {
    configuration_.Reset();
  } else {
    has_quit_ = true;
  }
  return 0;
}

Status Shell::Set(std::string_view argument) {
  ARROW_ASSIGN_OR_RAISE(const auto lines, hive_cli::Set(configuration_, argument));
  for (const std::string& line : lines) ARROW_RETURN_NOT_OK(Print(line + "\n"));
  return Status::OK();
}

int Shell::RunDfs(std::string_view argument) const {
  const int code = hive_cli::RunDfs(configuration_, argument);
  if (code == 0) return Fail("", Print(""));
  std::ignore = Print("");
  fmt::println(stderr, "Command {} failed with exit code = {}", argument, code);
  return code;
}

// Passes a success through. `stage` is the kind of exception that Hive names for a numbered error.
int Shell::Fail(std::string_view stage, const Status& failure) const {
  if (failure.ok()) return 0;
  if (failure.IsCancelled()) {
    fmt::println(stderr, "FAILED: interrupted; the statement changed nothing");
    return kInterruptedExitCode;
  }
  const int number = hive::ErrorNumber(failure).value_or(1);
  std::string heading = fmt::format("{} [Error {}]:", stage, number);
  if (number == static_cast<int>(hive::ErrorCode::kOther)) heading = stage;
  if (number <= static_cast<int>(hive::ErrorCode::kFailedJob)) {
    heading = fmt::format("Execution Error, return code {}.", number);
  }
  fmt::println(stderr, "FAILED: {} {}{}", heading, failure.message(),
               open_files_.empty() ? "" : fmt::format(" (in {})", open_files_.back()));
  return number % 256;
}

}  // namespace ladle::hive_cli

#include "cli/hive/shell.h"

#include <chrono>
#include <cstdio>
#include <memory>
#include <utility>

#include "base/child_process.h"
#include "base/confinement.h"
#include "base/interrupt.h"
#include "base/strings.h"
#include "cli/hive/printer.h"
#include "cli/hive/programs.h"
#include "cli/hive/script_files.h"
#include "cli/hive/session_commands.h"
#include "hive/syntax/parser.h"

namespace ladle::hive_cli {
namespace {

void SayDone(const Printer& printer, std::chrono::duration<double> taken) {
  for (const std::string& line : printer.reports()) fmt::println(stderr, "{}", line);
  fmt::println(stderr, "OK\nTime taken: {:.3f} seconds{}", taken.count(),
               printer.rows() == 0 ? "" : fmt::format(", Fetched: {} row(s)", printer.rows()));
}

Status PrintLines(const Result<std::vector<std::string>>& lines) {
  ARROW_RETURN_NOT_OK(lines.status());
  for (const std::string& line : *lines) ARROW_RETURN_NOT_OK(Print(line + "\n"));
  return Status::OK();
}

}  // namespace

Shell::Shell(const Options& options, const Workspace& workspace, hive::Configuration configuration)
    : options_(options),
      workspace_(workspace),
      configuration_(std::move(configuration)),
      warehouse_({workspace.settings, workspace.file_systems, workspace.journal, configuration_,
                  options.allowed}) {}

int Shell::Initialise() {
  if (!options_.embedded) {
    const Status opened = OnServer::Open(workspace_.settings, configuration_).Value(&server_);
    if (!opened.ok()) return Fail("", opened);
  }
  is_initialising_ = true;
  int code = options_.database ? Run({.text = "use " + *options_.database}) : 0;
  for (const auto& file : StartUpFiles(options_)) {
    if (code == 0) code = RunFile(file);
  }
  is_initialising_ = false;
  return code;
}

int Shell::RunAll(const std::vector<Piece>& pieces) {
  int code = 0;
  for (const Piece& piece : pieces) {
    if (has_quit_) break;
    line_ = piece.at.line;
    code = Run(piece);
    if (code == kInterruptedExitCode) break;
    if (code != 0 && !configuration_.Flag("hive.cli.errors.ignore")) break;
  }
  return code;
}

int Shell::RunFile(const std::string& typed) {
  const Result<std::string> text = ReadScript(workspace_.file_systems, typed);
  if (!text.ok()) return FailToRead(text.status());
  if (const int code = Fail("", CheckSourceDepth(open_files_.size())); code != 0) return code;
  open_files_.push_back(typed);
  const int code = RunAll(PiecesOf(*text));
  open_files_.pop_back();
  return code;
}

std::string Shell::Prompt() const {
  const std::string prompt = configuration_.Text("hive.cli.prompt");
  return configuration_.Flag("hive.cli.print.current.db")
             ? fmt::format("{} ({})", prompt, server_ ? server_->database() : warehouse_.database())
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
  // SHOW, DESCRIBE and EXPLAIN lay out their own text.
  const bool is_table = has_screen_ && configuration_.Flag("ladle.cli.print.table") &&
                        statement.ok() && std::holds_alternative<hive::SelectRows>(*statement);
  Printer printer(is_table                                       ? Printer::Layout::kTable
                  : configuration_.Flag("hive.cli.print.header") ? Printer::Layout::kHeadedRows
                                                                 : Printer::Layout::kRows);
  const auto summary = std::make_shared<Summary>();
  const InterruptScope interrupts;
  Status status = server_ ? server_->Run(text, statement, printer, interrupts.token())
                          : warehouse_.Run(text, statement, printer, summary, interrupts.token());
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
  if (server_ && OnServer::Takes(word, argument)) return Fail("", RunOnServer(text));
  if (word == "set") return Fail("", PrintLines(Set(configuration_, argument)));
  if (IsAboutResources(word))
    return Fail("", PrintLines(ManageResources(warehouse_, word, argument)));
  if (word == "dfs") return RunDfs(argument);
  if (word == "source") {
    const int code = Fail("", CheckUnconfined("source"));
    return code != 0 ? code : RunFile(std::string(argument));
  }
  return Fail("", ResetOrQuit(configuration_, word, argument).Value(&has_quit_));
}

Status Shell::RunOnServer(std::string_view text) {
  const auto [word, argument] = TakeWord(text);
  Assignment setting;
  if (word == "set") ARROW_RETURN_NOT_OK(ParseAssignment(argument).Value(&setting));
  ARROW_ASSIGN_OR_RAISE(const auto lines, server_->RunCommand(text));
  if (word == "reset" && argument.empty()) configuration_.Reset();
  // For ${hiveconf:NAME}. It fails only for a value that Ladle's own engine could not follow.
  if (setting.value) std::ignore = configuration_.Set(setting.name, *setting.value);
  const bool asks = word == "list" || (word == "set" && !setting.value);
  return asks ? PrintLines(lines) : Status::OK();
}

int Shell::RunDfs(std::string_view argument) const {
  const int code = hive_cli::RunDfs(configuration_, argument);
  if (code == 0) return Fail("", Print(""));
  std::ignore = Print("");
  fmt::println(stderr, "Command {} failed with exit code = {}", argument, code);
  return code;
}

// What a failure's message leaves out of where it happened. A short text needs no place.
std::string Shell::Place(std::string_view message) const {
  const bool has_line = message.starts_with("line ");
  if (open_files_.empty())
    return has_line || line_ <= 1 ? "" : fmt::format(" (in the statement at line {})", line_);
  return has_line ? fmt::format(" (in {})", open_files_.back())
                  : fmt::format(" (in the statement at line {} of {})", line_, open_files_.back());
}

// Passes a success through. `stage` is the kind of exception that Hive names for a numbered error.
int Shell::Fail(std::string_view stage, const Status& failure) const {
  if (failure.ok()) return 0;
  if (failure.IsCancelled()) {
    fmt::println(stderr, "FAILED: interrupted; the statement {}",
                 server_ ? "was cancelled on the server" : "changed nothing");
    return kInterruptedExitCode;
  }
  const int number = hive::ErrorNumber(failure).value_or(1);
  std::string heading = fmt::format("{} [Error {}]:", stage, number);
  if (number == static_cast<int>(hive::ErrorCode::kOther)) heading = stage;
  if (number <= static_cast<int>(hive::ErrorCode::kFailedJob)) {
    heading = fmt::format("Execution Error, return code {}.", number);
  }
  fmt::println(stderr, "FAILED: {} {}{}", heading, failure.message(), Place(failure.message()));
  return number % 256;
}

}  // namespace ladle::hive_cli

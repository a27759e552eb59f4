#include "cli/beeline/shell.h"

#include <algorithm>
#include <chrono>
#include <iostream>

#include <unistd.h>

#include "base/child_process.h"
#include "base/interrupt.h"
#include "base/local_file.h"
#include "base/strings.h"
#include "cli/beeline/printer.h"
#include "cli/hive/printer.h"
#include "cli/hive/programs.h"
#include "cli/hive/session_commands.h"
#include "cli/sqoop/login_flags.h"
#include "hive/embedded/configuration.h"

namespace ladle::beeline {
namespace {

constexpr size_t kMostOpenFiles = 32;

std::string_view WithoutSemicolon(std::string_view line) {
  line = Trim(line);
  return line.ends_with(';') ? line.substr(0, line.size() - 1) : line;
}

std::string Counted(const Printer& printer) {
  if (!printer.has_columns()) return "No rows affected";
  if (printer.rows() == 0) return "No rows selected";
  return fmt::format("{} row{} selected", printer.rows(), printer.rows() == 1 ? "" : "s");
}

}  // namespace

struct Shell::Command {
  std::string_view names;  // With spaces between them.
  std::string_view arguments;
  size_t fewest;
  size_t most;
  bool (*run)(Shell&, const Words&);
  std::string_view help;
};

std::span<const Shell::Command> Shell::Commands() {
  using W = const Words&;
  static constexpr auto kCommands = std::to_array<Command>({
      {"connect open", "URL [USER [PASSWORD]]", 1, 4,
       [](Shell& shell, W words) { return shell.ConnectAsTyped(words); }, "Connect to a server"},
      {"reconnect", "", 0, 0,
       [](Shell& shell, W) {
         return shell.url_ ? shell.Open(*shell.url_) : shell.Check(Error("No current connection"));
       },
       "Start a new session on the last one"},
      {"close closeall", "", 0, 0, [](Shell& shell, W) { return shell.Close(), true; },
       "End the session"},
      {"run", "FILE", 1, 1, [](Shell& shell, W words) { return shell.RunFile(words[0]); },
       "Run a script"},
      {"sh", "PROGRAM ...", 1, SIZE_MAX,
       [](Shell& shell, W words) { return shell.RunProgram(words); }, "Run a program"},
      {"set", "NAME VALUE", 2, 2,
       [](Shell& shell, W words) {
         return shell.Check(shell.preferences_.Set(words[0], words[1]));
       },
       "Change an option of beeline --help"},
      {"outputformat", "FORMAT", 1, 1,
       [](Shell& shell, W words) {
         return shell.Check(shell.preferences_.Set("outputformat", words[0]));
       },
       "Choose how rows are printed"},
      {"tables", "", 0, 0, [](Shell& shell, W) { return shell.RunStatement("SHOW TABLES"); },
       "SHOW TABLES"},
      {"describe columns", "TABLE", 1, 1,
       [](Shell& shell, W words) { return shell.RunStatement("DESCRIBE " + words[0]); },
       "DESCRIBE it"},
      {"brief verbose", "", 0, 0, [](Shell&, W) { return true; }, ""},
      {"quit q exit done", "", 0, 0, [](Shell& shell, W) { return shell.has_quit_ = true; },
       "Leave"},
      {"help ?", "", 0, 1,
       [](Shell&, W) {
         for (const Command& one : Commands()) {
           const std::string form =
               fmt::format("!{} {}", SplitOn(one.names, ' ')[0], one.arguments);
           if (!one.help.empty()) fmt::println("{:<34}{}", form, one.help);
         }
         return hive_cli::Print("").ok();
       },
       "Print this"},
  });
  return kCommands;
}

bool Shell::Connect(std::string_view url, const std::string& user, const Secret& password) {
  Close();
  Result<hive::ServerUrl> parsed = hive::ServerUrl::Parse(url, settings_);
  if (!Check(parsed.status())) return false;
  parsed->Default("user", Secret(user));
  parsed->Default("password", password);
  parsed->Default("auth", Secret(options_.authentication));
  for (const auto& [name, value] : options_.settings) parsed->settings[name] = value;
  return Open(std::move(*parsed));
}

bool Shell::Open(hive::ServerUrl url) {
  Close();
  url_ = std::move(url);
  Say("Connecting to " + url_->Shown());
  {
    const InterruptScope interrupts;
    auto opened = beeline::Connect(*url_, options_.allowed, interrupts.token());
    if (!Check(opened.status())) return false;
    connection_ = std::move(*opened);
  }
  const std::string init_file = url_->Option("initfile");
  return init_file.empty() || RunFile(init_file);
}

// Beeline always asks for what is missing. Here that takes a terminal.
bool Shell::ConnectAsTyped(const Words& words) {
  std::string user = words.size() > 1 ? words[1] : options_.user;
  Result<Secret> password = words.size() > 2 ? Secret(words[2]) : options_.password;
  const auto url = hive::ServerUrl::Parse(words[0], settings_);
  if (url.ok() && !url->hosts.empty() && url->Option("principal").empty() && open_files_ == 0 &&
      options_.commands.empty() && isatty(STDIN_FILENO) != 0) {
    if (user.empty() && url->Option("user").empty()) {
      fmt::print(stderr, "Enter username for {}: ", url->Shown());
      std::getline(std::cin, user);
    }
    if (words.size() < 3 && password->Reveal().empty() && url->Option("password").empty())
      password = sqoop::AskForPassword();
  }
  return Check(password.status()) && Connect(words[0], user, *password);
}

void Shell::Close() {
  if (connection_ != nullptr) Say("Closing: 0: " + url_->Shown());
  connection_.reset();
}

bool Shell::RunLine(hive_cli::Script& script, std::string_view line) {
  const std::string_view trimmed = Trim(line);
  if (!script.is_in_statement()) {
    const bool is_whole =
        preferences_.line_is_statement && trimmed.ends_with(';') && !trimmed.starts_with("--");
    if (trimmed.starts_with('!') || trimmed.starts_with('#') || is_whole) {
      script.Add("\n");  // So that it goes on counting lines.
      return trimmed.starts_with('#') || Run({.text = std::string(WithoutSemicolon(trimmed))});
    }
  }
  return std::ranges::all_of(script.Add(line),
                             [&](const hive_cli::Piece& piece) { return has_quit_ || Run(piece); });
}

bool Shell::Finish(hive_cli::Script& script) {
  const std::optional<hive_cli::Piece> last = script.Finish();
  return !last || has_quit_ || Run(*last);
}

bool Shell::RunScript(std::string_view text, bool goes_on) {
  hive_cli::Script script;
  // Without a session, going on would report success for a script that did not run.
  const auto forgives = [&] { return goes_on && !was_interrupted_ && is_connected(); };
  for (const std::string_view line : SplitOn(WithoutByteOrderMark(text), '\n')) {
    if (has_quit_) break;
    if (!RunLine(script, fmt::format("{}\n", line)) && !forgives()) return false;
  }
  return Finish(script) || forgives();
}

bool Shell::RunFile(const std::string& path) {
  if (open_files_ == kMostOpenFiles)
    return Check(Error("scripts run one another {} deep; does one run itself?", kMostOpenFiles));
  const Result<std::string> text = ReadSmallFile(path);
  if (!Check(text.status())) return false;
  ++open_files_;
  const bool succeeded = RunScript(*text, preferences_.goes_on_after_failure);
  --open_files_;
  return succeeded;
}

bool Shell::Run(const hive_cli::Piece& piece) {
  const std::string_view text = Trim(piece.text);
  const auto [word, argument] = hive_cli::TakeWord(text);
  if (word == "!sql") return RunStatement(argument);
  if (text.starts_with('!')) return RunCommand(text.substr(1));
  if (word == "source") return RunFile(Substitute(argument));
  if (word == "quit" || word == "exit") return RunCommand(text);
  return text.empty() || RunStatement(text, piece.at);
}

bool Shell::RunStatement(std::string_view text, hive::Position at) {
  if (connection_ == nullptr)
    return Check(Error("No current connection; give -u URL, or !connect URL"));
  const auto started = std::chrono::steady_clock::now();
  bool lost_reader = false;
  Allowances allowed = settings_.AllowedFor("");
  allowed.Add(options_.allowed);
  Printer printer(preferences_, allowed,
                  [&](std::string_view rows) { return hive_cli::PrintRows(rows, lost_reader); });
  hive::ServerLog log;
  if (!preferences_.is_silent) log = std::bind_front(&Shell::Say, this);
  const InterruptScope interrupts;
  Status status = connection_->Run(text, at, printer, log, interrupts.token());
  if (status.ok()) status = printer.Finish();
  if (!lost_reader && !Check(status)) return false;
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
  Say(Counted(printer) +
      (preferences_.shows_time ? fmt::format(" ({:.3f} seconds)", taken.count()) : ""));
  if (!interrupts.token().stop_requested()) return true;
  fmt::println(stderr, "interrupted, just after the statement was complete");
  was_interrupted_ = true;
  return false;
}

bool Shell::RunCommand(std::string_view text) {
  const auto [name, argument] = hive_cli::TakeWord(Trim(text));
  for (const Command& command : Commands()) {
    if (std::ranges::count(SplitOn(command.names, ' '), name) == 0) continue;
    const bool has_variables = name == "sh" || name == "run";
    const Words words = SplitWords(has_variables ? Substitute(argument) : argument);
    if (words.size() < command.fewest || words.size() > command.most)
      return Check(Error("Usage: !{} {}", name, command.arguments));
    return command.run(*this, words);
  }
  return Check(Error("Unknown command: {}; see !help, and run a program with !sh", Shown(name)));
}

bool Shell::RunProgram(const Words& words) {
  const Result<int> code = hive_cli::RunProgram(words);
  return Check(code.status()) &&
         (*code == 0 || Check(Error("Command failed with exit code = {}", *code)));
}

Result<Shell::Words> Shell::FirstColumnOf(std::string_view statement) {
  struct : Results {
    void Start(const Schema& /*columns*/) override {}
    Status Write(const hive::TextRows& rows) override {
      for (size_t row = 0; row < hive::CountRows(rows); ++row)
        values.emplace_back(rows[0].texts[row]);
      return Status::OK();
    }
    Words values;
  } results;
  if (connection_ != nullptr) ARROW_RETURN_NOT_OK(connection_->Run(statement, {}, results, {}, {}));
  return results.values;
}

// A server replaces the variables in statements. For commands, it has to be asked for them.
std::string Shell::Substitute(std::string_view text) {
  if (text.find("${") == text.npos) return std::string(text);
  auto known = hive::Configuration::Load(options_.settings);
  if (!known.ok()) return std::string(text);
  for (const std::string& line : FirstColumnOf("set").ValueOr(Words())) {
    const size_t equals = line.find('=');
    if (equals != line.npos)
      std::ignore = known->Set(line.substr(0, equals), line.substr(equals + 1));
  }
  return known->Substitute(text).ValueOr(std::string(text));
}

std::string Shell::Prompt() {
  if (connection_ == nullptr) return "beeline";
  std::string prompt = "0: " + url_->Shown();
  if (!connection_->usable()) return prompt + " (closed)";
  if (!preferences_.shows_database) return prompt;
  return fmt::format("{} ({})", prompt,
                     fmt::join(FirstColumnOf("SELECT current_database()").ValueOr(Words()), ""));
}

void Shell::Say(std::string_view line) const {
  if (!preferences_.is_silent) fmt::println(stderr, "{}", line);
}

bool Shell::Check(const Status& status) {
  if (status.ok()) return true;
  was_interrupted_ |= status.IsCancelled();
  fmt::println(stderr, "Error: {}", status.message());
  return false;
}

}  // namespace ladle::beeline

#include "shell/shell.h"

#include <cstdio>
#include <memory>
#include <string>
#include <utility>

#include <unistd.h>

#include "base/local_file.h"
#include "base/settings.h"
#include "base/strings.h"
#include "jobs/secrets.h"
#include "shell/commands.h"
#include "shell/display.h"

namespace ladle::shell {
namespace {

namespace stdfs = std::filesystem;

constexpr const char* kPrompt = "sqoop:000> ";

bool Succeeded(const Session& session, const Status& status) {
  if (const auto* chain = ExceptionsOf(status)) {
    Complain(ExceptionText(*chain, session.verbose));
  } else if (!status.message().empty()) {
    Complain(status.message() + '\n');
  }
  return status.ok();
}

// Stops at the first failure.
bool RunScript(Session& session, const stdfs::path& file) {
  const Result<std::string> text = ReadSmallFile(file);
  if (!Succeeded(session, text.status())) return false;
  for (int number = 0; std::string_view line : SplitOn(WithoutByteOrderMark(*text), '\n')) {
    ++number;
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (Trim(line).empty() || Trim(line).starts_with('#')) continue;
    Say(fmt::format("{}{}\n", kPrompt, Masked(line)));
    if (!Succeeded(session, Execute(session, line))) {
      Complain(fmt::format("Stopped at line {} of {}\n", number, file.native()));
      return false;
    }
    if (session.has_quit) break;
    Say(std::exchange(session.was_warned, false) ? "===> WARNING\n" : "===> OK\n");
  }
  return true;
}

bool RunResourceFiles(Session& session) {
  std::vector<stdfs::path> files = {"/etc/sqoop2/conf/sqoop2rc"};
  if (const auto home = EnvironmentVariable("HOME")) files.emplace_back(*home + "/.sqoop2rc");
  for (const stdfs::path& file : files) {
    if (session.has_quit || access(file.c_str(), F_OK) != 0) continue;
    Say(fmt::format("Loading resource file {}\n", file.filename().native()));
    if (!RunScript(session, file)) return false;
    Say("Resource file loaded.\n");
  }
  return true;
}

// Nothing but commands is remembered: any other line may be a password at the wrong prompt.
bool MayHoldSecret(std::string_view line) { return !IsCommand(line) || Masked(line) != line; }

Result<std::unique_ptr<Lines>> LinesFor(const Session& session) {
  if (!session.is_terminal) {
    return EchoedLines([](std::string_view line) {
      return Printable(IsCommand(line) ? Masked(line) : WithoutPasswords(Masked(line)));
    });
  }
  ARROW_ASSIGN_OR_RAISE(const Settings settings, Settings::Load());
  return TerminalLines({.history_file = settings.home / "shell_history",
                        .is_secret = MayHoldSecret,
                        .complete = [&](std::string_view before, std::string_view /*after*/) {
                          return Complete(session.client, before);
                        }});
}

// From a pipe, whether every command succeeded.
bool Converse(Session& session) {
  const auto lines = LinesFor(session);
  if (!Succeeded(session, lines.status())) return false;
  session.lines = lines->get();
  Say("Sqoop Shell: Type 'help' or '\\h' for help.\n\n");
  bool all_succeeded = true;
  while (!session.has_quit) {
    Line line = session.lines->Read(kPrompt);
    if (line.outcome == Line::Outcome::kEnd) {
      if (!session.is_terminal) Say("\n");
      break;
    }
    if (line.text.ends_with('\n')) line.text.pop_back();
    const Status status = Execute(session, line.text);
    if (Succeeded(session, status) || session.is_terminal) continue;
    all_succeeded = false;
    const Function* function = FunctionOf(line.text);
    // What follows a form, or a line that may have been meant for one, is answers and passwords.
    if (status.IsCancelled() || function == nullptr || function->has_form) {
      Complain("The rest of the input was not read.\n");
      break;
    }
  }
  session.lines = nullptr;
  return all_succeeded;
}

}  // namespace

int Run(Client client, const std::optional<stdfs::path>& script) {
  Session session = {.client = std::move(client),
                     .is_terminal = !script && isatty(STDIN_FILENO) != 0};
  // With a resource file half run, a script might work on the wrong server.
  if (!RunResourceFiles(session) && !session.is_terminal) return 1;
  if (session.has_quit) return 0;
  if (!(script ? RunScript(session, *script) : Converse(session))) return 1;
  if (std::ferror(stdout) == 0) return 0;
  Complain("Some of the output could not be written.\n");
  return 1;
}

}  // namespace ladle::shell

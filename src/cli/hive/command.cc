// `ladle hive`.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include <unistd.h>

#include "base/lines.h"
#include "base/secret_names.h"
#include "base/strings.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/hive/check.h"
#include "cli/hive/completion.h"
#include "cli/hive/options.h"
#include "cli/hive/script.h"
#include "cli/hive/session_commands.h"
#include "cli/hive/shell.h"
#include "jobs/workspace.h"

namespace ladle {
namespace hive_cli {
namespace {

bool SetsSecret(std::string_view line) {
  const std::vector<std::string> names = NamesIn(line.substr(0, line.rfind('=')));
  return line.find('=') != line.npos && std::ranges::count(names, "set") > 0 &&
         std::ranges::any_of(names, IsSecretName);
}

// As in Hive, a failure does not end the session, and the exit code is the last statement's.
int Converse(Shell& shell, const Settings& settings) {
  const bool is_terminal = isatty(STDIN_FILENO) != 0;
  if (is_terminal && isatty(STDOUT_FILENO) != 0) shell.UseScreen();
  Script script;
  const auto complete = [&](std::string_view before, std::string_view after) {
    return Complete(shell.warehouse(), script.pending(), before, after);
  };
  const auto lines = is_terminal ? TerminalLines({.history_file = settings.home / "hive_history",
                                                  .is_secret = SetsSecret,
                                                  .complete = complete,
                                                  .takes_tabs = true})
                                 : EchoedLines();
  int code = 0;
  while (!shell.has_quit()) {
    std::string prompt = shell.Prompt();
    if (script.is_in_statement()) prompt.assign(CountCharacters(prompt), ' ');
    const Line line = lines->Read(prompt + "> ");
    if (line.outcome == Line::Outcome::kEnd) {
      // Ctrl-D in the middle of a statement is no wish to run what there is of it.
      const std::optional<Piece> last = script.Finish();
      return last && !is_terminal ? shell.RunAll({*last}) : code;
    }
    // At a terminal, a message counts lines from the start of the statement.
    if (line.outcome == Line::Outcome::kAbandoned || (is_terminal && !script.is_in_statement())) {
      script = {};
    }
    if (const auto pieces = script.Add(line.text); !pieces.empty()) code = shell.RunAll(pieces);
    if (code == kInterruptedExitCode && !is_terminal) break;
  }
  return code;
}

Result<int> Run(const Options& options) {
  if (const auto& directory = options.configuration_directory)
    setenv("HIVE_CONF_DIR", directory->c_str(), 1);
  for (const auto& [name, value] : options.settings) WarnIfUnknown(name);
  ARROW_ASSIGN_OR_RAISE(auto configuration, hive::Configuration::Load(options.settings));
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  if (options.check) return Check(options, *workspace, configuration);
  Shell shell(options, *workspace, std::move(configuration));
  if (const int code = shell.Initialise(); code != 0) return code;
  if (options.statements) return shell.RunAll(PiecesOf(*options.statements));
  if (!options.files.empty()) return shell.RunFile(options.files[0]);
  return Converse(shell, workspace->settings);
}

}  // namespace
}  // namespace hive_cli

int HiveCommand(Arguments arguments) {
  if (arguments.size() >= 2 && arguments[0] == "--service" && arguments[1] == "beeline")
    return BeelineCommand(arguments.subspan(2));
  const Result<hive_cli::Options> options = hive_cli::ParseOptions(arguments);
  if (!options.ok()) {
    fmt::println(stderr, "hive: {}\nSee 'hive --help'.", options.status().message());
    return 2;
  }
  if (options->help) {
    fmt::print("{}", hive_cli::Usage());
    return 0;
  }
  if (options->version) {
    fmt::println("Ladle {}, which stands in for\nHive 3.1.3", Version());
    return 0;
  }
  const Result<int> code = hive_cli::Run(*options);
  if (!code.ok()) fmt::println(stderr, "FAILED: {}", code.status().message());
  return code.ValueOr(1);
}

}  // namespace ladle

// `ladle beeline`.
#include <iostream>

#include <unistd.h>

#include "base/lines.h"
#include "base/local_file.h"
#include "base/strings.h"
#include "base/version.h"
#include "cli/beeline/shell.h"
#include "cli/commands.h"
#include "cli/hive/shell.h"
#include "cli/sqoop/login_flags.h"
#include "fs/hadoop_configuration.h"
#include "hive/embedded/configuration.h"
#include "jobs/secrets.h"
#include "net/kerberos.h"

namespace ladle {
namespace beeline {
namespace {

constexpr int kFailedScriptExitCode = 2;

// From the first place that has it.
Result<Properties> ReadOwnFile(std::string_view name) {
  std::vector<std::filesystem::path> directories;
  if (const auto home = EnvironmentVariable("HOME")) directories.emplace_back(*home + "/.beeline");
  directories.push_back(hive::ConfigurationDirectory().value_or("/etc/hive/conf"));
  Properties properties;
  for (const std::filesystem::path& directory : directories) {
    if (access((directory / name).c_str(), F_OK) != 0) continue;
    ARROW_RETURN_NOT_OK(ReadHadoopConfiguration(directory / name, properties));
    break;
  }
  return properties;
}

Result<std::optional<std::string>> UrlOf(const Options& options, const Settings& settings) {
  constexpr std::string_view kPrefix = "beeline.hs2.jdbc.url.";
  if (options.url) return options.url;
  ARROW_ASSIGN_OR_RAISE(const Properties site, ReadOwnFile("beeline-site.xml"));
  const std::string name =
      options.url_name.value_or(TextOf(site, fmt::format("{}default", kPrefix)));
  if (name.empty()) return hive::DefaultServerUrl(settings);
  std::string url = TextOf(site, fmt::format("{}{}", kPrefix, name));
  if (url.empty())
    return Error("beeline-site.xml has no {}{}; add it, or give -u URL", kPrefix, name);
  return url;
}

Status CompleteLogin(Options& options) {
  if (options.password_file) {
    ARROW_ASSIGN_OR_RAISE(const std::string text, ReadSmallFile(*options.password_file));
    options.password = Secret(std::string(Trim(WithoutByteOrderMark(text))));
  } else if (options.asks_for_password) {
    if (!sqoop::CanAskForPassword())
      return Error("-p with no password needs a terminal; use -w FILE");
    ARROW_ASSIGN_OR_RAISE(options.password, sqoop::AskForPassword());
  }
  // The file's login is for the server that the files name, and is sent to no other.
  if (options.url || !options.user.empty()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Properties own, ReadOwnFile("beeline-hs2-connection.xml"));
  options.user = TextOf(own, "beeline.hs2.connection.user");
  if (options.password.Reveal().empty())
    options.password = Secret(TextOf(own, "beeline.hs2.connection.password"));
  return Status::OK();
}

bool MayHoldPassword(std::string_view line) {
  const std::string lower = ToLower(line);
  return lower.find("jdbc:") != lower.npos || lower.find("!connect") != lower.npos ||
         IsSecretName(lower);
}

void Converse(Shell& shell, const Settings& settings) {
  shell.Say(fmt::format("Beeline of Ladle {}; see !help", Version()));
  const auto lines = TerminalLines(
      {.history_file = settings.home / "beeline_history", .is_secret = MayHoldPassword});
  hive_cli::Script script;
  for (std::string prompt; !shell.has_quit();) {
    if (script.is_in_statement()) {
      prompt = std::string(CountCharacters(prompt), ' ');
      for (size_t i = 0; i < prompt.size(); i += 2) prompt[i] = '.';
    } else {
      prompt = shell.Prompt();
      script = {};
    }
    const Line line = lines->Read(prompt + "> ");
    if (line.outcome == Line::Outcome::kEnd) return;
    if (line.outcome == Line::Outcome::kAbandoned) script = {};
    shell.RunLine(script, line.text);
    shell.TakeInterruption();
  }
}

// As in Beeline, a statement that fails does not end it. Beeline would then report success.
int ReadPipe(Shell& shell, bool is_forced) {
  hive_cli::Script script;
  bool has_failed = false;
  const auto note = [&](bool succeeded) {
    has_failed |= !succeeded && !(is_forced && shell.is_connected());
  };
  for (std::string line; !shell.has_quit() && std::getline(std::cin, line);) {
    line += '\n';
    note(shell.RunLine(script, WithoutByteOrderMark(line)));
    if (shell.TakeInterruption()) return hive_cli::kInterruptedExitCode;
  }
  note(shell.Finish(script));
  return has_failed ? kFailedScriptExitCode : 0;
}

int RunAll(Shell& shell, const Options& options, const Settings& settings,
           const std::optional<std::string>& url) {
  const bool is_at_prompt = options.commands.empty() && !options.file && isatty(STDIN_FILENO) != 0;
  if (url && !shell.Connect(*url, options.user, options.password) && !is_at_prompt)
    return options.commands.empty() ? kFailedScriptExitCode : 1;
  for (const std::string& file : options.init_files) {
    if (!shell.RunFile(file)) return kFailedScriptExitCode;
  }
  if (options.file) return shell.RunFile(*options.file) ? 0 : kFailedScriptExitCode;
  if (is_at_prompt) Converse(shell, settings);
  if (options.commands.empty())
    return is_at_prompt ? 0 : ReadPipe(shell, options.preferences.goes_on_after_failure);
  // Beeline runs each -e, and counts those that fail.
  int failures = 0;
  for (const std::string& command : options.commands) {
    failures += shell.RunScript(command, /*goes_on=*/false) ? 0 : 1;
    if (shell.TakeInterruption()) return hive_cli::kInterruptedExitCode;
  }
  return std::min(failures, 100);
}

Result<int> Run(Options options) {
  ARROW_ASSIGN_OR_RAISE(const Settings settings, Settings::Load());
  net::ChooseKeytab(settings.keytab);
  ARROW_ASSIGN_OR_RAISE(const auto url, UrlOf(options, settings));
  ARROW_RETURN_NOT_OK(CompleteLogin(options));
  Shell shell(options, settings);
  const int code = RunAll(shell, options, settings, url);
  shell.Close();
  return shell.TakeInterruption() ? hive_cli::kInterruptedExitCode : code;
}

}  // namespace
}  // namespace beeline

int BeelineCommand(Arguments arguments) {
  Result<beeline::Options> options = beeline::ParseOptions(arguments);
  if (!options.ok()) {
    fmt::println(stderr, "beeline: {}\nSee 'beeline --help'.", options.status().message());
    return 1;
  }
  if (options->help) fmt::print("{}", beeline::Usage());
  if (options->version) fmt::println("Ladle {}, which stands in for\nBeeline 3.1.3", Version());
  if (options->help || options->version) return 0;
  const Result<int> code = beeline::Run(std::move(*options));
  if (!code.ok()) fmt::println(stderr, "Error: {}", code.status().message());
  return code.ValueOr(1);
}

}  // namespace ladle

// ladle shell, or sqoop2-shell.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

#include <pwd.h>
#include <unistd.h>

#include "base/local_file.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "shell/shell.h"

namespace ladle {
namespace {

constexpr std::string_view kUsage =
    "usage: ladle shell [--token-file FILE] [SCRIPT]\n\n"
    "Sqoop 2's shell, for Ladle's server or a real one. Type 'help' in it for its commands.\n"
    "The server is http://localhost:12000/sqoop, or as SQOOP2_PROTOCOL, SQOOP2_HOST, SQOOP2_PORT\n"
    "and SQOOP2_WEBAPP say. A token comes from --token-file, LADLE_TOKEN or LADLE_TOKEN_FILE.";

struct ShellOptions {
  std::optional<std::filesystem::path> script;
  std::optional<std::string> token_file;
};

std::optional<ShellOptions> OptionsOf(Arguments arguments) {
  ShellOptions options;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == "--token-file" && word + 1 != arguments.end()) {
      options.token_file = *++word;
    } else if (word->starts_with("--token-file=")) {
      options.token_file = word->substr(word->find('=') + 1);
    } else if (word->starts_with('-') || options.script) {
      return std::nullopt;
    } else {
      options.script = *word;
    }
  }
  return options;
}

Result<std::optional<Secret>> TokenOf(std::optional<std::string> file) {
  std::optional<std::string> text = file ? std::nullopt : EnvironmentVariable("LADLE_TOKEN");
  if (!file && !text) file = EnvironmentVariable("LADLE_TOKEN_FILE");
  if (file) {
    ARROW_ASSIGN_OR_RAISE(text, ReadSmallFile(*file));
  }
  if (!text) return std::nullopt;
  const std::string_view token = Trim(*text);
  if (token.empty() || !std::ranges::all_of(token, [](char c) { return c > ' ' && c < 0x7F; })) {
    return Error("{} must hold a token and nothing else", file.value_or("LADLE_TOKEN"));
  }
  return Secret(std::string(token));
}

}  // namespace

int ShellCommand(Arguments arguments) {
  const bool help = arguments.size() == 1 && (arguments[0] == "--help" || arguments[0] == "-h");
  const std::optional<ShellOptions> options = OptionsOf(arguments);
  if (!options) {
    fmt::println(help ? stdout : stderr, "{}", kUsage);
    return help ? 0 : 1;
  }
  const auto token = TokenOf(options->token_file);
  if (!token.ok()) {
    fmt::println(stderr, "shell: {}", token.status().message());
    return 1;
  }
  const passwd* account = getpwuid(geteuid());
  return shell::Run({.address = shell::Address::OfEnvironment(),
                     .user = account != nullptr ? account->pw_name : std::to_string(geteuid()),
                     .token = *token},
                    options->script);
}

}  // namespace ladle

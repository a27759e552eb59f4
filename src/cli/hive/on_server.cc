#include "cli/hive/on_server.h"

#include <algorithm>

#include "base/interrupt.h"
#include "base/secret_names.h"
#include "base/strings.h"
#include "cli/hive/session_commands.h"
#include "hive/embedded/delegate.h"
#include "hive/syntax/lexer.h"

namespace ladle::hive_cli {

using hive::embedded::ConcernsOnlyClient;

namespace {

// LOCAL would be the server's machine.
Status CheckNotLocal(std::string_view text) {
  using hive::Token;
  const std::vector<Token> tokens = hive::Tokenize(text).ValueOr(std::vector<Token>());
  const auto is_local = [](const Token& a, const Token& b) {
    return a.sort == Token::Sort::kWord && a.text == "local" && b.sort == Token::Sort::kWord &&
           (b.text == "inpath" || b.text == "directory");
  };
  if (std::ranges::adjacent_find(tokens, is_local) == tokens.end()) return Status::OK();
  return Error(
      "[hive-servers] sends this to a server, which cannot reach this machine's files; leave out "
      "LOCAL and move them with dfs -put or -get, or run hive with --embedded");
}

}  // namespace

Result<std::unique_ptr<OnServer>> OnServer::Open(const Settings& settings,
                                                 const hive::Configuration& configuration) {
  const auto named = std::ranges::find_if(settings.hive_servers,
                                          [](const auto& entry) { return entry.first == "hive"; });
  if (named == settings.hive_servers.end() || !named->second.starts_with(hive::kServerScheme))
    return nullptr;
  ARROW_ASSIGN_OR_RAISE(auto url, hive::ServerUrl::Parse(named->second, settings));
  if (url.hosts.empty()) return nullptr;
  url.Default("user", Secret(settings.user));
  for (const auto& [name, value] : configuration.Overrides()) {
    if (!ConcernsOnlyClient(name)) url.settings[name] = value;
  }
  auto server = std::make_unique<OnServer>();
  server->database_ = url.database.empty() ? "default" : url.database;
  ARROW_ASSIGN_OR_RAISE(server->session_, hive::ServerSession::Open(url, {}));
  return server;
}

bool OnServer::Takes(std::string_view word, std::string_view argument) {
  if (word != "set") return word == "reset" || IsAboutResources(word);
  std::string_view name = Trim(argument.substr(0, argument.find('=')));
  if (constexpr std::string_view kPrefix = "hiveconf:"; name.starts_with(kPrefix))
    name.remove_prefix(kPrefix.size());
  // Variables are replaced here. Passwords are not printed, so it is not asked for them.
  const bool asks = argument.find('=') == argument.npos;
  return !name.empty() && name != "-v" && name.find(':') == name.npos &&
         !ConcernsOnlyClient(name) && !(asks && IsSecretName(name));
}

Status OnServer::Run(std::string_view text, const Result<hive::Statement>& parsed,
                     hive::Results& results, const std::stop_token& stop) {
  ARROW_RETURN_NOT_OK(CheckNotLocal(text));
  ARROW_ASSIGN_OR_RAISE(const auto result, session_->Run(text, stop));
  if (const auto* use = parsed.ok() ? std::get_if<hive::Use>(&*parsed) : nullptr)
    database_ = use->database;
  return hive::embedded::PassOn(*result, results);
}

Result<std::vector<std::string>> OnServer::RunCommand(std::string_view text) {
  const InterruptScope interrupts;
  ARROW_ASSIGN_OR_RAISE(const hive::TextRows rows, session_->Query(text, interrupts.token()));
  std::vector<std::string> lines(hive::CountRows(rows));
  // Spark gives a setting's name and value as two columns.
  for (const hive::TextColumn& column : rows) {
    for (size_t row = 0; row < lines.size(); ++row)
      lines[row].append(&column == rows.data() ? "" : "=").append(column.texts[row]);
  }
  return lines;
}

}  // namespace ladle::hive_cli

#include "cli/copy/login.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include <fmt/ranges.h>

#include "base/local_file.h"
#include "base/strings.h"
#include "cli/sqoop/login_flags.h"
#include "sql/url.h"

namespace ladle::copy {
namespace {

constexpr auto kSchemes = std::to_array<std::string_view>(
    {"jdbc", "mariadb", "mysql", "odbc", "postgres", "postgresql", "sqlite", "sqlite3"});

// The parameters of psql and mysql that the JDBC drivers have under other names.
constexpr auto kJdbcNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"application_name", "ApplicationName"},
    {"channel_binding", "channelBinding"},
    {"connect_timeout", "loginTimeout"},
    {"ssl-ca", "sslCa"},
    {"ssl-mode", "sslMode"},
});

// A plus is itself in these URLs, and a space in JDBC's.
std::string ServerUrl(std::string_view scheme, std::string_view rest) {
  std::string url = fmt::format("jdbc:{}:", scheme);
  for (const char c : rest) url += c == '+' ? "%2B" : std::string(1, c);
  for (const auto& [native, jdbc] : kJdbcNames) {
    for (const char before : {'?', '&'}) {
      const size_t at = url.find(fmt::format("{}{}=", before, native), url.find('?'));
      if (at != url.npos) url.replace(at + 1, native.size(), jdbc);
    }
  }
  return url;
}

// As in psql, variables give what the URL leaves out.
std::string WithPostgresVariables(std::string rest) {
  if (rest == "//" || rest.starts_with("///") || rest.starts_with("//?")) {
    const auto port = EnvironmentVariable("PGPORT");
    rest.insert(2, EnvironmentVariable("PGHOST").value_or("localhost") + (port ? ":" + *port : ""));
  }
  const auto mode = EnvironmentVariable("PGSSLMODE");
  if (mode && ToLower(rest).find("sslmode=") == rest.npos)
    rest += fmt::format("{}sslmode={}", rest.find('?') == rest.npos ? '?' : '&', *mode);
  return rest;
}

std::string JdbcUrlOf(std::string_view typed) {
  const std::string scheme = ToLower(typed.substr(0, typed.find(':')));
  std::string_view rest = typed.substr(scheme.size() + 1);
  if (scheme == "jdbc" || scheme == "odbc") return std::string(typed);
  if (scheme.starts_with("postgres"))
    return ServerUrl("postgresql", WithPostgresVariables(std::string(rest)));
  if (!scheme.starts_with("sqlite")) return ServerUrl(scheme, rest);
  if (rest.starts_with("//")) rest.remove_prefix(2);
  return fmt::format("jdbc:sqlite:{}", rest);
}

// The [client] group of ~/.my.cnf.
std::map<std::string, std::string> MySqlClientOptions() {
  std::map<std::string, std::string> found;
  const std::filesystem::path home = EnvironmentVariable("HOME").value_or("/");
  const std::string content = ReadSmallFile(home / ".my.cnf").ValueOr("");
  bool is_clients = false;
  for (std::string_view line : SplitOn(content, '\n')) {
    line = Trim(line);
    if (line.starts_with('[')) is_clients = line.starts_with("[client]");
    const size_t equals = line.find('=');
    if (!is_clients || equals == line.npos) continue;
    const std::string_view value = Trim(line.substr(equals + 1));
    const bool is_quoted = value.starts_with('"') || value.starts_with('\'');
    found[std::string(Trim(line.substr(0, equals)))] =
        is_quoted ? value.substr(1, value.find(value[0], 1) - 1)
                  : Trim(value.substr(0, value.find('#')));
  }
  return found;
}

// libpq itself looks at PGPASSWORD and ~/.pgpass.
void AddClientDefaults(const JdbcUrl& url, Login& login) {
  if (url.scheme == "postgresql") {
    if (!url.user) login.user = EnvironmentVariable("PGUSER");
    return;
  }
  const auto options = MySqlClientOptions();
  // What is written for one server is not sent to another.
  const bool is_for_it = !options.contains("host") || options.at("host") == url.endpoints[0].host;
  if (is_for_it && !url.user && options.contains("user")) login.user = options.at("user");
  if (login.default_password) return;
  if (is_for_it && options.contains("password")) {
    login.default_password = Secret(options.at("password"));
  } else if (const auto password = EnvironmentVariable("MYSQL_PWD")) {
    login.default_password = Secret(*password);
  }
}

Result<Secret> ReadPassword(const std::string& file) {
  ARROW_ASSIGN_OR_RAISE(const std::string content, ReadSmallFile(file));
  return Secret(content.substr(0, content.find_first_of("\r\n")));
}

}  // namespace

bool IsDatabaseScheme(std::string_view scheme) { return std::ranges::count(kSchemes, scheme) > 0; }

Result<Login> LoginOf(const Side& side, Side::Place place, const Options& options) {
  Login login = {.url = Secret(JdbcUrlOf(side.text))};
  const std::string url = ToLower(login.url.Reveal());
  if (url.starts_with("jdbc:sqlite:")) return login;

  const bool is_first = place == Side::Place::kFirst;
  for (const char* name :
       {"LADLE_PASSWORD", is_first ? "LADLE_FROM_PASSWORD" : "LADLE_TO_PASSWORD"}) {
    if (const auto password = EnvironmentVariable(name)) login.default_password = Secret(*password);
  }
  const bool is_mysql = url.starts_with("jdbc:mysql:") || url.starts_with("jdbc:mariadb:");
  if (is_mysql || url.starts_with("jdbc:postgresql:")) {
    ARROW_ASSIGN_OR_RAISE(JdbcUrl parsed, ParseJdbcUrl(login));
    AddClientDefaults(parsed, login);
    // Sqoop's NULL would be a loss.
    if (is_mysql && !parsed.parameters.Take("zeroDateTimeBehavior"))
      login.parameters.emplace_back("zeroDateTimeBehavior", Secret("EXCEPTION"));
    if (is_mysql && (options.dry_run || options.check))
      login.parameters.emplace_back("createDatabaseIfNotExist", Secret("false"));
  }
  if (const auto& file = is_first ? options.from_password_file : options.to_password_file) {
    ARROW_ASSIGN_OR_RAISE(login.password, ReadPassword(*file));
  } else if (options.prompt && side.shown == side.text) {
    ARROW_ASSIGN_OR_RAISE(login.password,
                          sqoop::AskForPassword(fmt::format("Password for {}: ", side.shown)));
  }
  return login;
}

}  // namespace ladle::copy

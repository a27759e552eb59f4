#include "base/secret_names.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/strings.h"

namespace ladle {

namespace {

// A misspelt name fails to log in, but its value is a password all the same.
bool EndsLikePassword(std::string_view lower) {
  constexpr std::array<std::string_view, 6> kShort = {"pw",    "psw",   "pswd",
                                                      "paswd", "psswd", "pword"};
  static const std::array<std::string, 1> kWhole = {"password"};
  const std::string_view word = lower.substr(lower.find_last_of(" .-_:") + 1);
  return std::ranges::count(kShort, word) > 0 || Nearest(word, kWhole).has_value();
}

}  // namespace

bool IsSecretName(std::string_view name) {
  constexpr std::array kSigns = {"account.key", "passcode", "passphrase",  "passwd",
                                 "password",    "priv_key", "private_key", "privatekey",
                                 "pwd",         "secret",   "token"};
  // Elsewhere in a name these mean other things, as in allowPublicKeyRetrieval.
  constexpr std::array kEndings = {"credential", "credentials", "key", "pass"};
  // Sqoop's flags for columns, and PostgreSQL's parameter for a file.
  constexpr std::array kPlainEndings = {"merge-key", "partition-key", "update-key", "sslkey"};
  const std::string lower = ToLower(Trim(name));
  const auto has = [&](const char* sign) { return lower.find(sign) != lower.npos; };
  const auto ends = [&](const char* ending) { return lower.ends_with(ending); };
  return std::ranges::any_of(kSigns, has) || EndsLikePassword(lower) ||
         (std::ranges::any_of(kEndings, ends) && std::ranges::none_of(kPlainEndings, ends));
}

bool MayBeSecretParameter(std::string_view name, std::string_view value) {
  // Pieces of the names of parameters that say where to connect, and how.
  constexpr std::array kPlain = {
      "auth",   "batch",  "behavior", "cache",     "charset",   "class",   "collation", "connect",
      "data",   "db",     "dialect",  "domain",    "driver",    "dsn",     "encoding",  "encrypt",
      "host",   "index",  "instance", "journal",   "level",     "mode",    "name",      "options",
      "page",   "path",   "port",     "principal", "protocol",  "qop",     "queue",     "role",
      "schema", "server", "service",  "sid",       "size",      "ssl",     "time",      "tls",
      "type",   "uid",    "url",      "user",      "variables", "version", "warehouse", "zone"};
  constexpr std::array<std::string_view, 7> kSwitches = {"",   "true", "false", "yes",
                                                         "no", "0",    "1"};
  if (IsSecretName(name)) return true;
  const std::string lower = ToLower(name);
  return std::ranges::count(kSwitches, ToLower(value)) == 0 &&
         std::ranges::none_of(kPlain,
                              [&](const char* piece) { return lower.find(piece) != lower.npos; });
}

}  // namespace ladle

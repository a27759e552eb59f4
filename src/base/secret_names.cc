#include "base/secret_names.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/strings.h"

namespace ladle {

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
  return std::ranges::any_of(kSigns, has) ||
         (std::ranges::any_of(kEndings, ends) && std::ranges::none_of(kPlainEndings, ends));
}

}  // namespace ladle

#include "cli/process_arguments.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "base/secret_names.h"
#include "base/strings.h"
#include "jobs/secrets.h"

namespace ladle {
namespace {

// Of a flag, a property or a variable. A URL may hold a password.
bool NamesASecret(std::string_view name) {
  return IsSecretName(name) || ToLower(name).find("connect") != std::string::npos;
}

}  // namespace

void HideSecrets(std::span<char* const> arguments, bool is_beeline) {
  bool secret_follows = false;
  for (char* const argument : arguments) {
    const std::string_view word = argument;
    const size_t equals = word.find('=');
    const bool names_secret = NamesASecret(word.substr(0, equals));
    size_t kept = secret_follows ? 0 : word.size();
    if (names_secret && equals < kept) kept = equals + 1;
    // A URL, or a script that sets a key.
    if (WithoutPasswords(word) != word) kept = std::min(kept, word.find_first_of(":=/") + 1);
    secret_follows = names_secret && equals == word.npos && word.starts_with('-');
    if (is_beeline && word.starts_with("-p")) {
      kept = std::min<size_t>(kept, 2);
      secret_follows |= word.size() == 2;
    }
    // Its options may have a password, and so may the words after it in a !connect.
    if (const size_t url = word.find("jdbc:hive2:"); url != word.npos)
      kept = std::min(kept, word.find_first_of(";?# \t", url));
    std::fill(argument + kept, argument + word.size(), 'x');
  }
}

}  // namespace ladle

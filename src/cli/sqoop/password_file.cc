#include "cli/sqoop/password_file.h"

#include <openssl/evp.h>

#include "base/local_file.h"
#include "base/strings.h"
#include "cli/sqoop/credential_store.h"
#include "cli/sqoop/decipher.h"
#include "cli/sqoop/option_values.h"
#include "values/numbers.h"

namespace ladle::sqoop {
namespace {

constexpr std::string_view kPrefix = "org.apache.sqoop.credentials.loader.";

enum class Loader { kPlain, kAlias, kEncrypted };

Options::Value Setting(const Options& options, std::string_view name) {
  return Property(options, {fmt::format("{}{}", kPrefix, name)});
}

Result<Loader> LoaderOf(const Options& options) {
  const Options::Value typed = Setting(options, "class");
  const auto is = [&](std::string_view name) {
    return Trim(*typed) == fmt::format("org.apache.sqoop.util.password.{}", name);
  };
  if (!typed || is("FilePasswordLoader")) return Loader::kPlain;
  if (is("CredentialProviderPasswordLoader")) return Loader::kAlias;
  if (is("CryptoFileLoader")) return Loader::kEncrypted;
  return Error("{}class: {} is none of Sqoop's own, and Ladle runs no Java; use a plain file",
               kPrefix, Shown(*typed));
}

// The defaults are Sqoop's.
Result<Secret> Decrypt(std::string_view encrypted, const Options& options) {
  constexpr int64_t kMostRounds = 5'000'000;
  const Options::Value passphrase = Setting(options, "crypto.passphrase");
  if (!passphrase) return Error("give its passphrase with -D {}crypto.passphrase", kPrefix);
  const std::string algorithm = ToUpper(Setting(options, "crypto.alg").value_or("AES"));
  const int64_t bits =
      ParseInteger(Setting(options, "crypto.salt.key.len").value_or("128")).value_or(0);
  const int64_t rounds =
      ParseInteger(Setting(options, "crypto.iterations").value_or("10000")).value_or(0);
  if ((algorithm != "AES" && algorithm != "AES/ECB/PKCS5PADDING") ||
      (bits != 128 && bits != 192 && bits != 256) || rounds < 1 || rounds > kMostRounds) {
    return Error(
        "{}crypto.* must give AES/ECB/PKCS5Padding, a key of 128, 192 or 256 bits, and 1 to {} "
        "iterations",
        kPrefix, kMostRounds);
  }
  const std::string salt = Setting(options, "crypto.salt").value_or("SALT");
  std::string key(bits / 8, '\0');
  PKCS5_PBKDF2_HMAC_SHA1(passphrase->data(), static_cast<int>(passphrase->size()),
                         reinterpret_cast<const unsigned char*>(salt.data()),
                         static_cast<int>(salt.size()), static_cast<int>(rounds),
                         static_cast<int>(key.size()),
                         reinterpret_cast<unsigned char*>(key.data()));
  std::optional<std::string> plain = Decipher(fmt::format("AES-{}-ECB", bits), key, encrypted);
  if (!plain) return Error("it cannot be decrypted; check {}crypto.passphrase and .salt", kPrefix);
  return Secret(*std::move(plain));
}

// Sqoop keeps the line end that `echo` or an editor leaves, and so fails to log in.
std::string_view OnlyLine(std::string_view content) {
  std::string_view line = WithoutByteOrderMark(content);
  if (line.ends_with('\n')) line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
  return line;
}

}  // namespace

Status CheckPasswordLoader(const Options& options) { return LoaderOf(options).status(); }

Result<Secret> LoadPassword(const std::string& content, const Options& options,
                            const FileSystems& file_systems) {
  ARROW_ASSIGN_OR_RAISE(const Loader loader, LoaderOf(options));
  if (loader == Loader::kEncrypted) return Decrypt(content, options);
  if (loader == Loader::kPlain) return Secret(std::string(OnlyLine(content)));
  Result<Secret> password = PasswordOfAlias(OnlyLine(content), options, file_systems);
  // The file may hold a password after all, which the message would show as the alias.
  if (password.ok() || !password.status().IsKeyError()) return password;
  return Error("no credential store has the alias that it holds");
}

}  // namespace ladle::sqoop

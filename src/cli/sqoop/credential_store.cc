#include "cli/sqoop/credential_store.h"

#include <memory>
#include <optional>

#include <openssl/evp.h>

#include "base/big_endian.h"
#include "base/strings.h"
#include "cli/sqoop/decipher.h"
#include "cli/sqoop/option_values.h"
#include "fs/whole_file.h"

namespace ladle::sqoop {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kProviders = "hadoop.security.credential.provider.path";
constexpr std::string_view kMagic = "\xCE\xCE\xCE\xCE";
constexpr size_t kDigestBytes = 20;
constexpr uint32_t kMostRounds = 5'000'000;  // As in Java.

// Entries are serialised Java objects of two fixed classes. Of each, only the arrays of bytes are
// needed: the first follows the description of its class, and the second a reference to that.
constexpr auto kByteArrayClass = "[B\xAC\xF3\x17\xF8\x06\x08\x54\xE0\x02\x00\x00\x78\x70"sv;
constexpr size_t kClassReferenceBytes = 6;

// Empty if there is no such `mark`.
std::string_view After(std::string_view bytes, std::string_view mark) {
  const size_t at = bytes.find(mark);
  return at == bytes.npos ? "" : bytes.substr(at + mark.size());
}

std::string Digest(const char* algorithm, std::string text, std::string_view suffix,
                   uint32_t rounds) {
  const std::unique_ptr<EVP_MD, void (*)(EVP_MD*)> kind(EVP_MD_fetch(nullptr, algorithm, nullptr),
                                                        EVP_MD_free);
  unsigned char digest[EVP_MAX_MD_SIZE];
  for (unsigned size = 0; rounds > 0; --rounds) {
    text += suffix;
    EVP_Digest(text.data(), text.size(), digest, &size, kind.get(), nullptr);
    text.assign(reinterpret_cast<const char*>(digest), size);
  }
  return text;
}

bool IsSignedWith(std::string_view store, std::string_view password) {
  std::string text;
  for (const char c : password) text.append({'\0', c});
  std::string_view signature = store;
  text.append("Mighty Aphrodite").append(TakeBytes(signature, store.size() - kDigestBytes));
  return Digest("SHA1", text, "", 1) == signature;
}

// Java's PBEWithMD5AndTripleDES. The parameters are a salt and a count of rounds, in DER.
std::optional<std::string> Decrypt(std::string_view parameters, std::string_view encrypted,
                                   std::string_view password) {
  TakeBytes(parameters, 3);
  const std::string_view salt = TakeArray(parameters, 1);
  TakeBytes(parameters, 1);
  const uint32_t rounds = TakeBigEndian(parameters, TakeBigEndian(parameters, 1));
  if (salt.size() != 8 || rounds > kMostRounds) return std::nullopt;
  const std::string key = Digest("MD5", std::string(salt.substr(0, 4)), password, rounds) +
                          Digest("MD5", std::string(salt.substr(4)), password, rounds);
  return Decipher("DES-EDE3-CBC", key, encrypted);
}

Result<std::optional<Secret>> FindIn(std::string_view store, const std::string& alias) {
  if (!store.starts_with(kMagic) || store.size() < kDigestBytes)
    return Error("it is not a JCEKS file");
  const std::string password = EnvironmentVariable("HADOOP_CREDSTORE_PASSWORD").value_or("none");
  if (!IsSignedWith(store, password))
    return Error("it is damaged, or HADOOP_CREDSTORE_PASSWORD is not its password");
  std::string head("\0\0\0\3"sv);  // The tag of a secret key.
  head.append({static_cast<char>(alias.size() >> 8), static_cast<char>(alias.size())});
  std::string_view entry = After(After(store, head + alias), kByteArrayClass);
  if (entry.empty()) return std::nullopt;
  const std::string_view parameters = TakeArray(entry, 4);
  TakeBytes(entry, kClassReferenceBytes);
  const std::string object = Decrypt(parameters, TakeArray(entry, 4), password).value_or("");
  std::string_view key = After(object, kByteArrayClass);
  if (key.empty()) return Error("its entry cannot be decrypted; use --password-file");
  return Secret(std::string(TakeArray(key, 4)));
}

// jceks://file/P is file:///P, and jceks://hdfs@HOST/P is hdfs://HOST/P.
Result<Location> Locate(std::string_view provider, const FileSystems& file_systems) {
  if (!provider.starts_with("jceks://") && !provider.starts_with("localjceks://"))
    return Error("Ladle reads only jceks:// and localjceks:// stores; use --password-file");
  std::string_view path = After(provider, "://");
  const std::string_view authority = TakeBytes(path, path.find('/'));
  if (authority == "hdfs") return file_systems.Resolve(path);
  return file_systems.Resolve(fmt::format("{}://{}{}", authority.substr(0, authority.find('@')),
                                          After(authority, "@"), path));
}

}  // namespace

Result<Secret> PasswordOfAlias(std::string_view alias, const Options& options,
                               const FileSystems& file_systems) {
  const Properties& core_site = file_systems.configuration();
  Options::Value providers = Property(options, {kProviders});
  if (const auto found = core_site.find(kProviders); !providers && found != core_site.end())
    providers = found->second;
  if (!providers) return Error("name its store with -D {}=jceks://file/PATH", kProviders);
  for (const std::string_view provider : SplitOn(*providers, ',')) {
    ARROW_ASSIGN_OR_RAISE(const Location file, At(provider, Locate(Trim(provider), file_systems)));
    ARROW_ASSIGN_OR_RAISE(const std::string store, At(provider, ReadWhole(file)));
    ARROW_ASSIGN_OR_RAISE(const auto password, At(file.url, FindIn(store, ToLower(alias))));
    if (password) return *password;
  }
  return Status::KeyError(fmt::format("there is no alias {} in {}", Shown(alias), *providers));
}

}  // namespace ladle::sqoop

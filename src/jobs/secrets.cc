#include "jobs/secrets.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include <fcntl.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/local_file.h"
#include "base/strings.h"
#include "fs/url.h"

namespace ladle {
namespace {

constexpr std::string_view kKeyFile = "secret.key";
constexpr size_t kNonceBytes = crypto_secretbox_NONCEBYTES;
constexpr size_t kOverhead = kNonceBytes + crypto_secretbox_MACBYTES;

using Key = std::array<unsigned char, crypto_secretbox_KEYBYTES>;

unsigned char* Bytes(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }
const unsigned char* Bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// The NAME of the NAME=VALUE that `before` ends within or just before.
std::string_view LastName(std::string_view before) {
  const std::string_view item = before.substr(before.find_last_of("?&;") + 1);
  return item.substr(0, item.find('='));
}

bool HasUrl(std::string_view text) {
  return std::ranges::any_of(std::array{"://", "jdbc:", "odbc:", "sqlite:"},
                             [&](const char* sign) { return text.find(sign) != text.npos; });
}

// One of the server's, which a client may put in a URL's path.
size_t FindToken(std::string_view text) {
  constexpr size_t kLeastDigits = 48;
  for (size_t at = text.find(kTokenPrefix); at != text.npos; at = text.find(kTokenPrefix, at + 1)) {
    const std::string_view digits = text.substr(at + kTokenPrefix.size(), kLeastDigits);
    if (digits.size() == kLeastDigits && digits.find_first_not_of("0123456789abcdef") == text.npos)
      return at;
  }
  return text.npos;
}

// Where the value starts, if a URL has a colon in place of the = after a secret's name.
size_t FindAfterColon(std::string_view text) {
  for (size_t at = text.find_first_of("?&;"); at != text.npos;
       at = text.find_first_of("?&;", at + 1)) {
    const size_t end = text.find_first_of("?&;=:", at + 1);
    if (end != text.npos && text[end] == ':' && HasUrl(text.substr(0, at)) &&
        IsSecretName(text.substr(at + 1, end - at - 1))) {
      return end + 1;
    }
  }
  return text.npos;
}

// USER:PASSWORD@ after ://, or else Oracle's USER/PASSWORD@.
std::string WithoutLoginPassword(std::string_view text) {
  size_t at = text.rfind('@');
  while (at != text.npos && at > 0 && ToLower(LastName(text.substr(0, at))).starts_with("user"))
    at = text.rfind('@', at - 1);
  if (at == text.npos) return std::string(text);
  const std::string_view login = text.substr(0, at);
  const size_t slash = login.find('/');
  const bool has_authority = slash != login.npos && login.find("://") + 1 == slash;
  const size_t mark = has_authority ? login.find(':', slash) : slash;
  if (mark == login.npos) return std::string(text);
  return fmt::format("{}{}{}", login.substr(0, mark + 1), kMask, text.substr(at));
}

// The file appears whole or not at all, and of two that are made at once the first stays.
Status MakeKey(const std::filesystem::path& file) {
  Key key;
  crypto_secretbox_keygen(key.data());
  std::array<char, 2 * sizeof(Key) + 1> hex;
  sodium_bin2hex(hex.data(), hex.size(), key.data(), key.size());
  hex.back() = '\n';
  std::string fresh = file.native() + ".XXXXXX";
  const int descriptor = mkostemp(fresh.data(), O_CLOEXEC);  // Only its owner can read it.
  const int folder = open(file.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  const bool made =
      descriptor >= 0 && write(descriptor, hex.data(), hex.size()) == std::ssize(hex) &&
      fsync(descriptor) == 0 && (link(fresh.c_str(), file.c_str()) == 0 || errno == EEXIST) &&
      fsync(folder) == 0;
  Status status = made ? Status::OK() : SystemError(fmt::format("cannot make {}", file.native()));
  unlink(fresh.c_str());
  close(descriptor);
  close(folder);
  return status;
}

Result<Key> LoadKey(const std::filesystem::path& folder, bool may_make) {
  if (sodium_init() < 0) return Error("libsodium cannot start");
  const std::filesystem::path file = folder / kKeyFile;
  if (may_make && access(file.c_str(), F_OK) != 0) ARROW_RETURN_NOT_OK(MakeKey(file));
  struct stat info = {};
  if (stat(file.c_str(), &info) != 0) {
    return SystemError(
        fmt::format("cannot read {}, the key to the stored passwords", file.native()));
  }
  if ((info.st_mode & (S_IRWXG | S_IRWXO)) != 0)
    return Error("{0} is open to other users; run chmod 600 {0}", file.native());
  ARROW_ASSIGN_OR_RAISE(const std::string content, ReadSmallFile(file));
  const std::string_view hex = Trim(content);
  Key key;
  if (hex.size() != 2 * key.size() || sodium_hex2bin(key.data(), key.size(), hex.data(), hex.size(),
                                                     nullptr, nullptr, nullptr) != 0)
    return Error("{} is damaged: it is not 64 hexadecimal digits", file.native());
  return key;
}

}  // namespace

std::string WithoutPasswords(std::string_view text) {
  if (const size_t token = FindToken(text); token != text.npos)
    return fmt::format("{}{}", WithoutPasswords(text.substr(0, token)), kMask);
  if (const size_t value = FindAfterColon(text); value != text.npos)
    return fmt::format("{}:{}", WithoutPasswords(text.substr(0, value - 1)), kMask);
  for (size_t equals = text.find('='); equals != text.npos; equals = text.find('=', equals + 1)) {
    const std::string_view before = text.substr(0, equals);
    const size_t start = before.find_last_of("?&;=") + 1;
    const std::string_view name = before.substr(start);
    const std::string_view value =
        text.substr(equals + 1, text.find_first_of("&;", equals) - equals - 1);
    const bool is_parameter = start > 0 && before[start - 1] != '=' && HasUrl(before);
    const bool is_known = IsSecretName(name);
    if (!is_known && !(is_parameter && MayBeSecretParameter(name, value))) continue;
    // What looks like an odd parameter may be the middle of a login's password.
    const size_t login = is_known ? text.npos : WithoutLoginPassword(text).find(kMask);
    if (login < equals && text.find('@', equals) != text.npos)
      return fmt::format("{}{}", text.substr(0, login), kMask);
    return fmt::format("{}={}", WithoutLoginPassword(before), kMask);
  }
  return WithoutLoginPassword(text);
}

std::string MaskedFlag(std::string_view name, std::string_view value) {
  if (name.ends_with("password")) return std::string(kMask);
  if (name == "connect" || name.ends_with("-url")) return WithoutPasswords(value);
  // Such as s3a://KEY:SECRET@bucket. A path may have any signs further on.
  const Url url = Url::Parse(value);
  return url.MayHaveLogin() ? WithoutLoginPassword(value) : std::string(value);
}

Result<std::string> Seal(const Secret& plain, const std::filesystem::path& folder) {
  ARROW_ASSIGN_OR_RAISE(const Key key, LoadKey(folder, /*may_make=*/true));
  const std::string_view text = plain.Reveal();
  std::string sealed(kOverhead + text.size(), '\0');
  randombytes_buf(sealed.data(), kNonceBytes);
  crypto_secretbox_easy(Bytes(sealed) + kNonceBytes, Bytes(text), text.size(), Bytes(sealed),
                        key.data());
  return sealed;
}

Result<Secret> Unseal(std::string_view sealed, const std::filesystem::path& folder) {
  ARROW_ASSIGN_OR_RAISE(const Key key, LoadKey(folder, /*may_make=*/false));
  std::string text(sealed.size(), '\0');
  if (sealed.size() < kOverhead ||
      crypto_secretbox_open_easy(Bytes(text), Bytes(sealed) + kNonceBytes,
                                 sealed.size() - kNonceBytes, Bytes(sealed), key.data()) != 0) {
    return Error("{} is not the key that its passwords were stored under",
                 (folder / kKeyFile).native());
  }
  text.resize(sealed.size() - kOverhead);
  return Secret(std::move(text));
}

}  // namespace ladle

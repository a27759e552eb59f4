#include "server/tokens.h"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/ranges.h>
#include <sodium.h>

#include "base/strings.h"

namespace ladle::server {
namespace {

constexpr size_t kRandomBytes = 24;
constexpr size_t kMostNameBytes = 64;

// A token is random, so a quick hash with no salt is enough.
std::string HashOf(const Secret& token) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> hash;
  crypto_hash_sha256(hash.data(), reinterpret_cast<const unsigned char*>(token.Reveal().data()),
                     token.Reveal().size());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

bool IsFitName(std::string_view name) {
  return !name.empty() && name.size() <= kMostNameBytes && name[0] != '-' &&
         std::ranges::all_of(name, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-' || c == '@';
         });
}

}  // namespace

Result<Secret> CreateToken(Store& store, std::string_view name) {
  if (!IsFitName(name)) {
    return Error("{} cannot name a token; use up to {} letters, digits and . _ - @", Shown(name),
                 kMostNameBytes);
  }
  if (sodium_init() < 0) return Error("libsodium cannot start");
  std::array<unsigned char, kRandomBytes> random;
  randombytes_buf(random.data(), random.size());
  Secret token(fmt::format("{}{:02x}", kTokenPrefix, fmt::join(random, "")));
  ARROW_RETURN_NOT_OK(store.Transact([&]() -> Status {
    ARROW_ASSIGN_OR_RAISE(const auto added,
                          store.Query("INSERT INTO server_tokens (name, hash) VALUES (?, ?) "
                                      "ON CONFLICT DO NOTHING RETURNING name",
                                      {name, HashOf(token)}));
    if (!added.empty()) return Status::OK();
    return Error("there is already a token named {}; revoke it, or choose another name", name);
  }));
  return token;
}

Result<std::vector<TokenEntry>> ListTokens(Store& store) {
  ARROW_ASSIGN_OR_RAISE(const auto rows,
                        store.Query("SELECT name, datetime(created_at / 1000, 'unixepoch') "
                                    "FROM server_tokens ORDER BY name"));
  std::vector<TokenEntry> tokens;
  tokens.reserve(rows.size());
  for (const Store::Row& row : rows) tokens.push_back({.name = row[0], .created = row[1]});
  return tokens;
}

Status RevokeToken(Store& store, std::string_view name) {
  return store.Transact([&]() -> Status {
    ARROW_ASSIGN_OR_RAISE(
        const auto removed,
        store.Query("DELETE FROM server_tokens WHERE name = ? RETURNING name", {name}));
    if (!removed.empty()) return Status::OK();
    // What was typed may be the token itself.
    return Error("no token has that name; ladle server token list shows the names");
  });
}

Result<std::optional<std::string>> NameOfToken(Store& store, const Secret& token) {
  ARROW_ASSIGN_OR_RAISE(
      const auto rows,
      store.Query("SELECT name FROM server_tokens WHERE hash = ?", {HashOf(token)}));
  return rows.empty() ? std::nullopt : std::optional(rows[0][0]);
}

}  // namespace ladle::server

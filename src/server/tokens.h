// Tokens let in callers other than the server's owner. The store has only their hashes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/secret.h"
#include "base/status.h"
#include "jobs/secrets.h"
#include "store/store.h"

namespace ladle::server {

struct TokenEntry {
  std::string name;
  std::string created;  // In UTC, to the second.
};

Result<Secret> CreateToken(Store& store, std::string_view name);
Result<std::vector<TokenEntry>> ListTokens(Store& store);
Status RevokeToken(Store& store, std::string_view name);

// Nothing if it was never made, or has been revoked.
Result<std::optional<std::string>> NameOfToken(Store& store, const Secret& token);

}  // namespace ladle::server

// Keeps passwords out of what the store shows, and encrypts them for what it keeps.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/secret.h"
#include "base/secret_names.h"
#include "base/status.h"

namespace ladle {

inline constexpr std::string_view kMask = "********";
// How each of the server's tokens starts.
inline constexpr std::string_view kTokenPrefix = "ladle_";

// A URL, or other text with NAME=VALUE in it, with kMask for what may be a password. Since a
// password may hold any separator, all that follows its name is masked.
std::string WithoutPasswords(std::string_view text);

// The value of one of Sqoop's flags, with kMask for what may be a secret.
std::string MaskedFlag(std::string_view name, std::string_view value);

// These use the key in the store's `folder`. Sealing makes one if there is none.
Result<std::string> Seal(const Secret& plain, const std::filesystem::path& folder);
Result<Secret> Unseal(std::string_view sealed, const std::filesystem::path& folder);

}  // namespace ladle

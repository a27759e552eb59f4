#pragma once

#include <span>

namespace ladle {

// Overwrites, in the words that main() was given, whatever may be a password, since `ps` shows
// them to every user. Copy them first.
void HideSecrets(std::span<char* const> arguments, bool is_beeline = false);

}  // namespace ladle

// Sqoop 2's shell: its resource files, and then a script or a conversation.
#pragma once

#include <filesystem>
#include <optional>

#include "shell/client.h"

namespace ladle::shell {

// Returns the exit code.
int Run(Client client, const std::optional<std::filesystem::path>& script);

}  // namespace ladle::shell

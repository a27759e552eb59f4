// There is one server for each home. It holds a lock, which the system frees if it dies.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <sys/types.h>

#include "base/status.h"

namespace ladle::server {

struct RunningServer {
  pid_t process = 0;  // 0 if it is in another container.
  std::string url;    // Empty until it listens.
};

// Not for the server's own process, whose lock it would free.
Result<std::optional<RunningServer>> FindServer(const std::filesystem::path& home);

// Makes this process the home's server until it ends. AlreadyExists if another one is.
Status BecomeServer(const std::filesystem::path& home);

// Tells FindServer() where this one listens.
Status AnnounceServer(std::string_view url);

}  // namespace ladle::server

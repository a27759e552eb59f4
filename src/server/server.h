#pragma once

#include <functional>
#include <string>

#include "base/server_settings.h"
#include "base/settings.h"
#include "base/status.h"

namespace ladle::server {

// Refuses settings that contradict each other or are unsafe, and makes their paths whole.
Result<ServerSettings> Checked(ServerSettings settings);

// Confines this process, and serves until a signal asks it to stop. AlreadyExists if the home has a
// server. `on_ready` is given the URL.
Status Serve(const Settings& settings, const ServerSettings& own,
             const std::function<void(const std::string&)>& on_ready);

}  // namespace ladle::server

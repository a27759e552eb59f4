#pragma once

#include <filesystem>
#include <thread>

#include "base/status.h"
#include "server/runner.h"

namespace ladle::server {

// A thread that starts jobs at their times, until it is destroyed. It sees a changed schedule
// within a second. `runner` must outlive it.
Result<std::jthread> StartScheduler(const std::filesystem::path& home, Runner& runner);

}  // namespace ladle::server

#pragma once

#include <filesystem>
#include <string_view>

#include "base/status.h"

namespace ladle::server {

// Sends standard output and error to the end of `file`. When that is full, it becomes FILE.1.
Status LogTo(const std::filesystem::path& file);

// One line on standard error, after the time. Thread-safe.
void Log(std::string_view message);

}  // namespace ladle::server

#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "base/status.h"

namespace ladle {

// What is under [server] in settings.toml. The flags of `ladle server` have the same names.
struct ServerSettings {
  std::string bind = "127.0.0.1";
  int port = 12000;  // 0 is any that is free.
  std::filesystem::path tls_certificate;
  std::filesystem::path tls_key;
  bool allow_plain_http = false;
  std::vector<std::filesystem::path> roots;
  int parallel_runs = 4;

  // Each "root" adds one.
  Status Set(std::string_view name, std::string_view value);
};

Result<ServerSettings> ReadServerSettings(const Settings& settings);

}  // namespace ladle

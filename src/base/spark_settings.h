#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/settings.h"
#include "base/status.h"

namespace ladle {

// What is under [spark] and [spark-conf] in settings.toml.
struct SparkSettings {
  std::string master;            // May be empty.
  std::filesystem::path submit;  // May be empty.
  int port = 0;                  // 0 is any that is free.
  // How long a job may be without a task.
  std::chrono::seconds wait = std::chrono::minutes(5);
  std::vector<std::string> except_jobs;     // Of Sqoop 2, which have no flags.
  std::map<std::string, std::string> conf;  // Spark's own.
};

Result<SparkSettings> ReadSparkSettings(const Settings& settings);

}  // namespace ladle

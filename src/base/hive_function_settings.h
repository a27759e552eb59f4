#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "base/settings.h"
#include "base/status.h"

namespace ladle {

// Each value is a function's name, or a macro's parameters and body.
struct HiveFunctionSettings {
  std::filesystem::path file;
  std::map<std::string, std::string> classes;  // [hive-classes]
  std::map<std::string, std::string> names;    // [hive-functions], in lower case.
};

Result<HiveFunctionSettings> ReadHiveFunctionSettings(const Settings& settings);

}  // namespace ladle

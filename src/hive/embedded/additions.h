// What a script adds to its session, for its queries to use.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "base/hive_function_settings.h"
#include "fs/file_system.h"
#include "hive/analysis/custom_function.h"

namespace ladle::hive::embedded {

struct Additions {
  // A Java class, or else a macro.
  struct Function {
    std::string class_name;
    CustomFunctionPtr macro;
  };

  std::map<std::string, Function> temporary_functions;
  std::optional<HiveFunctionSettings> function_settings;  // Read at their first use.
  std::map<std::string, Location> files;                  // Of ADD FILE, by their names.
  // The session's own, and emptied after it even if it is killed. It may not exist yet.
  std::filesystem::path scratch;
};

}  // namespace ladle::hive::embedded

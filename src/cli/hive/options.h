#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/loss.h"
#include "base/status.h"
#include "cli/commands.h"
#include "hive/embedded/configuration.h"

namespace ladle::hive_cli {

struct Options {
  std::optional<std::string> statements;
  std::vector<std::string> files;  // Only a check takes several.
  std::vector<std::string> init_files;
  std::optional<std::string> database;
  hive::Configuration::Values settings;  // Variables too, with their prefix.
  Allowances allowed;
  std::optional<std::string> configuration_directory;
  bool check = false;
  bool embedded = false;
  bool verbose = false;
  bool version = false;
  bool help = false;
};

Result<Options> ParseOptions(Arguments words);

std::string Usage();

}  // namespace ladle::hive_cli

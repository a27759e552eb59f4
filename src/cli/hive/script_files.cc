#include "cli/hive/script_files.h"

#include <algorithm>
#include <filesystem>

#include <unistd.h>

#include "base/local_file.h"
#include "base/strings.h"
#include "fs/whole_file.h"

namespace ladle::hive_cli {

std::vector<std::string> StartUpFiles(const Options& options) {
  if (!options.init_files.empty()) return options.init_files;
  std::vector<std::string> files;
  const auto look_in = [&](const std::filesystem::path& directory) {
    const std::string file = (directory / ".hiverc").lexically_normal();
    if (access(file.c_str(), F_OK) == 0 && std::ranges::count(files, file) == 0)
      files.push_back(file);
  };
  if (const auto home = EnvironmentVariable("HIVE_HOME")) look_in(*home + "/bin");
  if (const auto directory = hive::ConfigurationDirectory()) look_in(*directory);
  if (const auto home = EnvironmentVariable("HOME")) look_in(*home);
  return files;
}

Result<std::string> ReadScript(const FileSystems& file_systems, const std::string& typed) {
  if (typed.find(":/") == typed.npos) return ReadSmallFile(typed);
  ARROW_ASSIGN_OR_RAISE(const Location file, file_systems.ResolveLocal(typed));
  return ReadWhole(file);
}

int FailToRead(const Status& failure) {
  fmt::println(stderr, "Could not open input file for reading. ({})", failure.message());
  return 3;
}

Status CheckSourceDepth(size_t open_files) {
  constexpr size_t kMostOpenFiles = 32;
  if (open_files < kMostOpenFiles) return Status::OK();
  return Error("scripts source one another {} deep; does one source itself?", kMostOpenFiles);
}

}  // namespace ladle::hive_cli

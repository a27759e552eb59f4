// A scratch folder with a Ladle home in it.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>

#include "base/strings.h"
#include "tests/support/status.h"

namespace ladle {

// While one lives, LADLE_HOME points into it, and no other variable that Ladle reads is set.
class ScratchHome {
 public:
  explicit ScratchHome(const std::string& parent = testing::TempDir()) {
    std::string name = parent + "ladle-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) Must(SystemError(name));
    folder_ = std::filesystem::canonical(name);
    for (const char* variable : {"LADLE_ALLOW", "HADOOP_CONF_DIR", "HADOOP_HOME", "SQOOP_CONF_DIR"})
      Set(variable, "");
    Set("LADLE_HOME", home());
    Set("HADOOP_USER_NAME", "etl");
  }

  ~ScratchHome() {
    for (const auto& [name, value] : earlier_)
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    std::filesystem::remove_all(folder_);
  }

  ScratchHome(const ScratchHome&) = delete;
  ScratchHome& operator=(const ScratchHome&) = delete;

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path home() const { return folder_ / "home"; }

  void Set(const char* variable, const std::string& value) {
    earlier_.try_emplace(variable, EnvironmentVariable(variable));
    setenv(variable, value.c_str(), 1);
  }

  // A relative path starts at the folder. Returns the whole path.
  std::string Write(const std::filesystem::path& path, std::string_view content) const {
    std::filesystem::create_directories((folder_ / path).parent_path());
    std::ofstream(folder_ / path, std::ios::binary) << content;
    return folder_ / path;
  }

 private:
  std::filesystem::path folder_;
  std::map<std::string, std::optional<std::string>> earlier_;
};

}  // namespace ladle

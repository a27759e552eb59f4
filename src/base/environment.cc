#include "base/environment.h"

#include <atomic>
#include <filesystem>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include <unistd.h>

#include "base/strings.h"

namespace ladle {

void SetEnvironmentVariable(std::string_view name, std::string_view value) {
  struct Version {
    std::string added;
    std::vector<char*> entries;
  };
  // None is ever freed, since a reader may still be walking it.
  static auto& versions = *new std::list<Version>();
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::string prefix = fmt::format("{}=", name);
  Version& next = versions.emplace_back(Version{.added = prefix + std::string(value)});
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with(prefix)) next.entries.push_back(*entry);
  }
  next.entries.insert(next.entries.end(), {next.added.data(), nullptr});
  std::atomic_ref(environ).store(next.entries.data());
}

Status CheckFolderVariable(const char* name) {
  const auto folder = EnvironmentVariable(name);
  std::error_code unreadable;
  if (!folder || std::filesystem::is_directory(*folder, unreadable)) return Status::OK();
  return Error(
      "{} is {}, which is no folder; correct it, or to do without its settings unset it or make an "
      "empty folder there",
      name, *folder);
}

}  // namespace ladle

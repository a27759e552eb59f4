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
namespace {

// Whether the missing `folder` is a file, is in a folder of its own such as /etc/hadoop, or is
// spelt nearly as one that exists.
bool LooksMistyped(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::error_code unreadable;
  fs::path there = folder.lexically_normal();
  fs::path rest;
  fs::path missing;
  for (; there.has_relative_path() && !fs::exists(there, unreadable); there = there.parent_path()) {
    rest = missing / rest;
    missing = there.filename();
  }
  if (missing.empty()) return true;
  if (rest.empty() && there.parent_path().has_relative_path()) return true;
  std::vector<std::string> rivals;
  for (const fs::directory_entry& entry : fs::directory_iterator(there, unreadable)) {
    if (fs::is_directory(entry.path() / rest, unreadable))
      rivals.push_back(entry.path().filename());
  }
  return Nearest(missing.native(), rivals).has_value();
}

}  // namespace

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
  if (!LooksMistyped(std::filesystem::absolute(*folder, unreadable))) return Status::OK();
  return Error(
      "{} is {}, which is no folder; correct it, or to do without its settings unset it or make an "
      "empty folder there",
      name, *folder);
}

}  // namespace ladle

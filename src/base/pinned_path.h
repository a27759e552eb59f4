// Whoever can write under a root can swap a link there between a check and the call that follows
// it. So for a token, a path is checked once, opened without following any link, and then named by
// its descriptor. For anyone else these only make the check.
#pragma once

#include <filesystem>
#include <string>

#include "base/child_process.h"
#include "base/confinement.h"
#include "base/status.h"

namespace ladle {

class PinnedPath {
 public:
  // For a call that follows the last link and creates nothing, such as chmod().
  static Result<PinnedPath> ToFile(const std::filesystem::path& file);
  // For one that does not follow it, such as rename().
  static Result<PinnedPath> ToName(const std::filesystem::path& file, Touch touch);

  // Good while this lives. If the file is missing, a call with it fails as it would have.
  const char* c_str() const { return path_.c_str(); }

  // Makes a failure name the file as it was given.
  template <typename T>
  Result<T> Named(Result<T> result) const {
    if (result.ok()) return result;
    return Renamed(result.status());
  }

 private:
  explicit PinnedPath(const std::string& given) : given_(given), path_(given) {}

  Status Pin(const std::filesystem::path& real, const std::string& suffix);
  Status Renamed(const Status& failure) const;

  std::string given_;
  std::string path_;
  Descriptor descriptor_;
};

// ToFile(), for a library that opens it later. It is good until the process ends.
Result<std::string> PinForGood(const std::filesystem::path& file);

// ReadSmallFile(), of a file that a caller may have named.
Result<std::string> ReadReachableFile(const std::filesystem::path& file);

// Unless the check fails, these give what open() does: a descriptor, or -1 with errno.
Result<int> OpenReachable(const std::filesystem::path& file, int flags);
int OpenWithoutLinks(const std::filesystem::path& absolute, int flags, int permissions);

}  // namespace ladle

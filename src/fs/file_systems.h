// Turns the paths that users type into places on a file system.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "base/status.h"
#include "fs/file_system.h"
#include "fs/hadoop_configuration.h"

namespace ladle {

class RemoteRoots;
struct Url;

// The name of every staging directory starts so.
inline constexpr std::string_view kStagingPrefix = ".ladle-staging-";

// Its const calls are thread-safe. A copy shares the remote file systems, each of which is opened
// when a path first leads there.
class FileSystems {
 public:
  // The default is `fs.defaultFS` of the core-site.xml in HADOOP_CONF_DIR or HADOOP_HOME, and
  // otherwise the embedded file system, whose URLs start with ladle:/.
  static Result<FileSystems> Open(const Settings& settings);

  // Lays settings over those of Hadoop's files, as -D does. A bare path is refused if Ladle cannot
  // reach the default that they name.
  void Configure(const Properties& overrides);
  // Of core-site.xml, hdfs-site.xml and Configure(), with the variables expanded.
  const Properties& configuration() const { return configuration_; }

  // By Hadoop's rules: a bare path is on the default file system, and a relative one starts at
  // /user/NAME. An address that the settings map gives the place it stands for. No glob is
  // expanded. The URLs of one place come out the same, whichever way its address was spelt.
  Result<Location> Resolve(std::string_view typed) const;

  // A bare path is on this machine, and a relative one starts at the working directory.
  Result<Location> ResolveLocal(std::string_view typed) const;

  // Refuses a root, and a directory that holds Ladle's home.
  Status CheckRemovable(const Location& target) const;

 private:
  Result<Location> ResolveOn(std::string_view default_url, std::string_view typed) const;
  Result<Location> RootOf(const Url& system, bool is_default) const;
  Result<Location> UnmappedRootOf(const Url& system, bool is_default) const;
  const std::string* FindMapping(const Url& system) const;
  Status AddMappings(const Settings& settings);

  std::map<std::string, std::string> mappings_;  // By scheme://authority, in lower case.
  std::shared_ptr<RemoteRoots> remote_roots_;
  Properties unexpanded_;
  Properties configuration_;
  std::filesystem::path home_;
  std::string user_;
  std::string default_url_;
};

// What exists and matches Hadoop's glob syntax in `pattern.path`, in name order.
// Staging directories never match.
Result<std::vector<Location>> Glob(const Location& pattern);

}  // namespace ladle

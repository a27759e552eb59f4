// The file systems on other machines, by scheme.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "fs/file_system.h"
#include "fs/hadoop_configuration.h"
#include "fs/url.h"

namespace ladle {

// What a remote file system is made from. That contacts no server: paths are also resolved only to
// be compared or stored.
struct Remote {
  std::string scheme;
  std::string authority;  // Canonical, not empty, and with no user or password.
  Properties configuration;
  std::string user;
};

bool NeedsKerberos(const Properties& configuration);

// The path of the home directory on `root`'s file system. On servers it is that of whom they take
// `user` for: a proxied user, or the Kerberos principal.
std::string HomePathOn(const Location& root, const Properties& configuration, std::string user);

bool IsRemoteScheme(std::string_view scheme);

// The one spelling of scheme://authority: a host in lower case and with its port, and a
// nameservice as the configuration has it, with none.
std::string CanonicalAddress(const Url& url, const Properties& configuration);

// Makes each file system when it is first asked for. Thread-safe.
class RemoteRoots {
 public:
  // The scheme must be a remote one.
  Result<Location> RootOf(const Url& url, const Properties& configuration, const std::string& user);

 private:
  std::mutex mutex_;
  std::map<std::string, Location> roots_;  // By canonical address.
};

}  // namespace ladle

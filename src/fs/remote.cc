#include "fs/remote.h"

#include <algorithm>
#include <vector>

#include "base/strings.h"
#include "fs/hdfs/hdfs.h"
#include "fs/s3/s3.h"
#include "fs/webhdfs/webhdfs.h"
#include "net/kerberos.h"

namespace ladle {
namespace {

struct Scheme {
  std::string_view name;
  std::string_view default_port;  // Empty where the authority is no host, and so stays as typed.
  Result<std::shared_ptr<FileSystem>> (*open)(const Remote&);
};

const Scheme* FindScheme(std::string_view name) {
  static const std::vector<Scheme> kSchemes = {
      {"hdfs", "8020", hdfs::OpenFileSystem},
      {"webhdfs", "9870", webhdfs::OpenFileSystem},
      {"swebhdfs", "9871", webhdfs::OpenFileSystem},
      {"s3a", "", s3::OpenFileSystem},
      {"s3", "", s3::OpenFileSystem},
      {"s3n", "", s3::OpenFileSystem},
  };
  const auto found = std::ranges::find(kSchemes, name, &Scheme::name);
  return found == kSchemes.end() ? nullptr : &*found;
}

std::string CanonicalAuthority(const Url& url, const Properties& configuration) {
  const Scheme* scheme = FindScheme(url.scheme);
  if (scheme == nullptr || scheme->default_port.empty()) return std::string(url.authority);
  const std::string typed = ToLower(url.authority);
  const bool has_port = typed.find(':') != typed.npos && !typed.ends_with(']');
  std::string whole = has_port ? typed : fmt::format("{}:{}", typed, scheme->default_port);
  for (const std::string& service : ListOf(configuration, "dfs.nameservices")) {
    if (whole == fmt::format("{}:{}", ToLower(service), scheme->default_port)) return service;
  }
  return whole;
}

}  // namespace

bool NeedsKerberos(const Properties& configuration) {
  return EqualsIgnoringCase(TextOf(configuration, "hadoop.security.authentication"), "kerberos");
}

std::string HomePathOn(const Location& root, const Properties& configuration, std::string user) {
  if (root.IsLocal()) return "/user/" + user;
  if (const auto proxied = EnvironmentVariable("HADOOP_PROXY_USER")) {
    user = *proxied;
  } else if (NeedsKerberos(configuration)) {
    // If there is no ticket, the first call that needs one says so.
    const Result<std::string> principal = net::LogInToKerberos();
    if (principal.ok()) user = principal->substr(0, principal->find_first_of("/@"));
  }
  return fmt::format("{}/{}", TextOf(configuration, "dfs.user.home.dir.prefix", "/user"), user);
}

bool IsRemoteScheme(std::string_view scheme) { return FindScheme(scheme) != nullptr; }

std::string CanonicalAddress(const Url& url, const Properties& configuration) {
  return fmt::format("{}://{}", url.scheme, CanonicalAuthority(url, configuration));
}

Result<Location> RemoteRoots::RootOf(const Url& url, const Properties& configuration,
                                     const std::string& user) {
  if (url.authority.empty()) {
    return Error(
        "the {0}: URL does not say where; write {0}://NAME/PATH, or set HADOOP_CONF_DIR to the "
        "folder of a core-site.xml whose fs.defaultFS does",
        url.scheme);
  }
  if (url.MayHaveLogin()) {
    return Error("{}: URLs take no user or password; give them in the environment or the settings",
                 url.scheme);
  }
  const std::string address = CanonicalAddress(url, configuration);
  const std::scoped_lock lock(mutex_);
  if (!roots_.contains(address)) {
    const Remote remote = {url.scheme, CanonicalAuthority(url, configuration), configuration, user};
    ARROW_ASSIGN_OR_RAISE(auto file_system, At(address, FindScheme(url.scheme)->open(remote)));
    file_system->remote = std::make_shared<Remote>(remote);
    roots_.emplace(address, Location{std::move(file_system), "/", address + "/"});
  }
  return roots_.at(address);
}

}  // namespace ladle

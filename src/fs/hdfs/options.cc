#include "fs/hdfs/options.h"

#include <algorithm>
#include <vector>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "fs/hadoop_values.h"

namespace ladle::hdfs {
namespace {

using std::chrono::milliseconds;

// The crate is given the same.
Result<milliseconds> Timeout(Properties& settings, const std::string& key, int64_t otherwise) {
  ARROW_ASSIGN_OR_RAISE(const auto chosen, TimeoutOf(settings, key, milliseconds(otherwise)));
  settings[key] = std::to_string(chosen.count());
  return chosen;
}

Status FindNameNodes(const std::string& service, Options& options) {
  const std::string list_key = "dfs.ha.namenodes." + service;
  const std::vector<std::string> ids = ListOf(options.settings, list_key);
  std::vector<std::string> addresses;
  for (size_t i = 0; i < std::max<size_t>(ids.size(), 1); ++i) {
    const std::string key =
        fmt::format("dfs.namenode.rpc-address.{}{}", service, ids.empty() ? "" : "." + ids[i]);
    std::string& address = options.settings[key];
    if (address.empty()) return Error("its NameNode has no address; set {} in hdfs-site.xml", key);
    if (address.find(':') == address.npos) address += ":8020";
    addresses.push_back(address);
  }
  options.settings[list_key] = fmt::to_string(fmt::join(ids, ","));
  options.url = "hdfs://" + (ids.empty() ? addresses.front() : service);
  options.host = fmt::format("{} ({})", service, fmt::join(addresses, ", "));
  // One name may stand for several machines.
  const bool resolves =
      TextOf(options.settings, "dfs.client.failover.resolve-needed." + service) == "true";
  options.has_standby = ids.size() > 1 || resolves;
  // One round without a pause. Ladle does the waiting, which Ctrl-C can then end.
  options.settings["dfs.client.failover.max.attempts"] =
      std::to_string(resolves ? 8 : addresses.size() - 1);
  options.settings["dfs.client.failover.sleep.max.millis"] = "0";
  return Status::OK();
}

}  // namespace

Result<Options> Options::Of(const Remote& remote) {
  const Properties& given = remote.configuration;
  Options options = {.url = "hdfs://" + remote.authority,
                     .settings = given,
                     .host = remote.authority,
                     .needs_kerberos = NeedsKerberos(given)};
  options.settings["dfs.client.failover.max.attempts"] = "0";
  if (remote.authority.find(':') == remote.authority.npos) {
    ARROW_RETURN_NOT_OK(FindNameNodes(remote.authority, options));
  }
  // With Kerberos the ticket says who calls, and Hadoop too ignores HADOOP_USER_NAME.
  options.user =
      EnvironmentVariable("HADOOP_PROXY_USER").value_or(options.needs_kerberos ? "" : remote.user);
  // The crate goes by this spelling, and would take "SIMPLE" for Kerberos.
  options.settings["hadoop.security.authentication"] =
      options.needs_kerberos ? "kerberos" : "simple";

  ARROW_ASSIGN_OR_RAISE(options.transfer_patience, FailoverPatience(given));
  ARROW_ASSIGN_OR_RAISE(options.call_patience,
                        options.has_standby ? FailoverPatience(given) : ConnectPatience(given));
  ARROW_RETURN_NOT_OK(Timeout(options.settings, "ipc.client.connect.timeout", 20'000));
  ARROW_RETURN_NOT_OK(Timeout(options.settings, "ipc.client.rpc-timeout.ms", 60'000));
  ARROW_RETURN_NOT_OK(Timeout(options.settings, "dfs.client.socket-timeout", 60'000));
  ARROW_ASSIGN_OR_RAISE(options.write_timeout,
                        Timeout(options.settings, "dfs.datanode.socket.write.timeout", 180'000));
  return options;
}

}  // namespace ladle::hdfs

#include "jobs/hbase_gateway.h"

#include <filesystem>

#include "base/confinement.h"
#include "base/hbase_settings.h"
#include "base/strings.h"

namespace ladle {
namespace {

constexpr std::string_view kSiteFile = "hbase-site.xml";

Result<Properties> ReadSite() {
  std::optional<std::filesystem::path> folder = EnvironmentVariable("HBASE_CONF_DIR");
  if (const auto home = EnvironmentVariable("HBASE_HOME"); home && !folder)
    folder = *home + "/conf";
  std::error_code is_missing;
  if (!folder || !std::filesystem::exists(*folder / kSiteFile, is_missing))
    return ReadSiteFiles({kSiteFile});
  Properties site;
  const ReachScope own(Reach::kAll);
  ARROW_RETURN_NOT_OK(ReadHadoopConfiguration(*folder / kSiteFile, site));
  return site;
}

// The file is the servers' own, and may not say where a gateway runs. On a small cluster that is
// where ZooKeeper does.
std::string HostOf(const Properties& site) {
  std::string host = TextOf(site, "hbase.regionserver.thrift.ipaddress");
  if (!host.empty() && host != "0.0.0.0") return host;
  const std::vector<std::string> quorum = ListOf(site, "hbase.zookeeper.quorum");
  if (!quorum.empty()) return quorum[0].substr(0, quorum[0].find(':'));
  return site.contains("hbase.rootdir") || site.contains("hbase.regionserver.thrift.port")
             ? "localhost"
             : "";
}

Result<hbase::Address> GatewayOfSite(const Properties& site) {
  const std::string host = HostOf(site);
  if (host.empty()) {
    return Error(
        "HBase is reached through its Thrift gateway; add gateway = \"hbase://HOST:9090\" under "
        "[hbase] in settings.toml, or set HBASE_CONF_DIR to the folder of hbase-site.xml");
  }
  const auto is_on = [&](std::string_view key) {
    return EqualsIgnoringCase(TextOf(site, key), "true");
  };
  std::string url =
      fmt::format("hbase://{}:{}", host, TextOf(site, "hbase.regionserver.thrift.port", "9090"));
  const bool is_http = is_on("hbase.regionserver.thrift.http");
  if (is_http) url += is_on("hbase.thrift.ssl.enabled") ? "?transport=https" : "?transport=http";
  ARROW_ASSIGN_OR_RAISE(hbase::Address address, At(kSiteFile, hbase::ParseUrl(url)));

  if (const std::string qop = TextOf(site, "hbase.thrift.security.qop"); !qop.empty()) {
    net::KerberosLogin login = {
        .service = is_http ? TextOf(site, "hbase.thrift.spnego.principal", "HTTP/_HOST")
                           : TextOf(site, "hbase.thrift.kerberos.principal", "hbase/_HOST")};
    if (qop == "integrity" || qop == "auth-int") login.least_protection = net::Protection::kSigned;
    if (qop == "privacy" || qop == "auth-conf")
      login.least_protection = net::Protection::kEncrypted;
    address.endpoint.login = std::move(login);
  }
  ARROW_ASSIGN_OR_RAISE(const int64_t frame_megabytes,
                        NumberOf(site, "hbase.regionserver.thrift.framed.max_frame_size_in_mb", 0));
  if (frame_megabytes > 0) address.most_frame_bytes = frame_megabytes << 20;
  ARROW_ASSIGN_OR_RAISE(const int64_t cell_bytes,
                        NumberOf(site, "hbase.client.keyvalue.maxsize", address.most_cell_bytes));
  address.most_cell_bytes = cell_bytes == 0 ? SIZE_MAX : cell_bytes;
  return address;
}

}  // namespace

Result<hbase::Address> FindGateway(const std::string& url, const Settings& settings,
                                   const Properties& properties) {
  if (!url.empty()) return hbase::ParseUrl(url);
  ARROW_ASSIGN_OR_RAISE(const std::string usual, ReadHBaseGateway(settings));
  const std::string chosen = TextOf(properties, "ladle.hbase.gateway", usual);
  if (!chosen.empty()) return hbase::ParseUrl(chosen);
  ARROW_ASSIGN_OR_RAISE(Properties site, ReadSite());
  for (const auto& [name, value] : properties) site[name] = value;
  return GatewayOfSite(ExpandVariables(site, settings.user));
}

}  // namespace ladle

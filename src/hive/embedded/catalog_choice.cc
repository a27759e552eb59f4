#include "hive/embedded/catalog_choice.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/environment.h"
#include "base/strings.h"
#include "hive/catalog/store_catalog.h"
#include "hive/remote/metastore_catalog.h"
#include "values/numbers.h"

namespace ladle::hive::embedded {
namespace {

constexpr int64_t kSecondMillis = 1000;
constexpr int64_t kDayMillis = kSecondMillis * 24 * 3600;

// Such as 600, 600s or 10m.
Result<int64_t> MillisOf(const Configuration& configuration, std::string_view name) {
  const std::string text = ToLower(Trim(configuration.Text(name)));
  const size_t end = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string_view unit = Trim(std::string_view(text).substr(end));
  const int64_t each = unit.starts_with("ms")                  ? 1
                       : unit.empty() || unit.starts_with('s') ? kSecondMillis
                       : unit.starts_with('m')                 ? 60 * kSecondMillis
                       : unit.starts_with('h')                 ? 3600 * kSecondMillis
                                                               : 0;
  const auto count = ParseInteger(text.substr(0, end));
  if (!count || each == 0) return Error("{} must be a time such as 60s, not {}", name, Shown(text));
  return std::min(std::min(*count, kDayMillis) * each, kDayMillis);
}

Result<MetastoreAddress> AddressOf(const Settings& settings, const Configuration& configuration) {
  for (const char* name :
       {"hive.metastore.use.SSL", "hive.metastore.thrift.framed.transport.enabled",
        "hive.metastore.thrift.compact.protocol.enabled"}) {
    if (!EqualsIgnoringCase(configuration.Find(name).value_or(""), "true")) continue;
    return Error("a metastore with {} = true is not supported; use beeline, or --hs2-url", name);
  }
  MetastoreAddress address = {.user = settings.user};
  ARROW_ASSIGN_OR_RAISE(address.servers,
                        MetastoreAddress::ParseServers(configuration.Text("hive.metastore.uris")));
  if (configuration.Flag("hive.metastore.sasl.enabled")) {
    address.principal = configuration.Text("hive.metastore.kerberos.principal");
    if (address.principal.empty()) {
      return Error(
          "hive.metastore.sasl.enabled needs hive.metastore.kerberos.principal, such as "
          "hive/_HOST@EXAMPLE.COM");
    }
  }
  ARROW_ASSIGN_OR_RAISE(address.timeout_millis,
                        MillisOf(configuration, "hive.metastore.client.socket.timeout"));
  if (address.timeout_millis == 0) address.timeout_millis = kDayMillis;
  ARROW_ASSIGN_OR_RAISE(const int64_t delay,
                        MillisOf(configuration, "hive.metastore.client.connect.retry.delay"));
  // One more try at least, since a server closes a connection that has been idle.
  address.patience_millis = std::clamp<int64_t>(
      delay * configuration.Count("hive.metastore.connect.retries"), 1, kDayMillis);
  address.batch_size =
      std::max<int64_t>(configuration.Count("hive.metastore.batch.retrieve.max"), 1);
  return address;
}

// Derby in a folder is what Hive uses when it has been given no metastore. The URL may hold a
// password, so the message leaves it out.
Status CheckNoDatabase(const Configuration& configuration) {
  constexpr std::string_view kName = "javax.jdo.option.ConnectionURL";
  const std::string url = configuration.Find(kName).value_or("");
  if (url.empty() || (url.starts_with("jdbc:derby:") && !url.starts_with("jdbc:derby://")))
    return Status::OK();
  return Error(
      "{0} names a metastore's database, which Ladle reaches only through the metastore's service; "
      "set hive.metastore.uris, or to work in Ladle's own catalog add --hiveconf {0}= (for Sqoop's "
      "tools, -D {0}=)",
      kName);
}

// Ladle's own catalog would give new tables the directories of the cluster's.
Status CheckNotMistyped(const Configuration& configuration) {
  const auto folder = EnvironmentVariable("HIVE_CONF_DIR");
  std::error_code unreadable;
  if (!folder || std::filesystem::exists(*folder + "/hive-site.xml", unreadable) ||
      configuration.Overrides().contains("hive.metastore.uris")) {
    return Status::OK();
  }
  return Error(
      "HIVE_CONF_DIR is {}, which has no hive-site.xml; correct it, or unset it to keep the "
      "tables of a cluster in Ladle's own catalog",
      *folder);
}

}  // namespace

bool NamesMetastore(const Configuration& configuration) {
  return !Trim(configuration.Text("hive.metastore.uris")).empty();
}

Result<std::unique_ptr<Catalog>> OpenMetastore(const Settings& settings,
                                               const Configuration& configuration,
                                               const FileSystems& file_systems,
                                               const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(MetastoreAddress address, AddressOf(settings, configuration));
  return MakeMetastoreCatalog(MetastoreClient(std::move(address), stop), file_systems);
}

Result<std::unique_ptr<Catalog>> OpenCatalog(const Settings& settings,
                                             const Configuration& configuration,
                                             FileSystems& file_systems, const Journal& journal,
                                             const std::stop_token& stop) {
  if (std::string url = configuration.Text("fs.defaultFS"); !url.empty()) {
    file_systems.Configure({{"fs.defaultFS", std::move(url)}});
  }
  if (NamesMetastore(configuration))
    return OpenMetastore(settings, configuration, file_systems, stop);
  ARROW_RETURN_NOT_OK(CheckNoDatabase(configuration));
  ARROW_RETURN_NOT_OK(CheckFolderVariable("HIVE_CONF_DIR"));
  ARROW_ASSIGN_OR_RAISE(
      const Location root,
      At("the warehouse",
         file_systems.Resolve(configuration.Text("hive.metastore.warehouse.dir"))));
  if (!root.IsLocal()) ARROW_RETURN_NOT_OK(CheckNotMistyped(configuration));
  return MakeStoreCatalog(*journal.store, root.url);
}

}  // namespace ladle::hive::embedded

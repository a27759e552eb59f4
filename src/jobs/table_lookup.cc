#include "jobs/table_lookup.h"

#include <utility>

#include "hive/catalog/store_catalog.h"
#include "hive/embedded/catalog_choice.h"

namespace ladle {
namespace {

bool IsInWarehouse(const Location& place, const hive::Configuration& configuration,
                   const FileSystems& file_systems) {
  const auto root = file_systems.Resolve(configuration.Text("hive.metastore.warehouse.dir"));
  return (root.ok() && place.url.starts_with(root->url + "/")) ||
         place.url.find(".db/") != std::string::npos;
}

// Sqoop needs no metastore for such a job, so one that is down stops it only where a table is
// likely. Null if there is none to ask.
Result<std::unique_ptr<hive::Catalog>> MetastoreFor(const Location& place,
                                                    const hive::Configuration::Values& overrides,
                                                    const Attempt& attempt) {
  if (place.url.starts_with("ladle:")) return nullptr;
  const Workspace& workspace = attempt.workspace;
  ARROW_ASSIGN_OR_RAISE(auto configuration,
                        hive::Configuration::Load(overrides, hive::IsOfMetastore));
  if (!hive::embedded::NamesMetastore(configuration)) return nullptr;
  const bool is_needed = IsInWarehouse(place, configuration, workspace.file_systems);
  if (!is_needed) ARROW_RETURN_NOT_OK(configuration.Set("hive.metastore.connect.retries", "0"));
  auto catalog = hive::embedded::OpenMetastore(workspace.settings, configuration,
                                               workspace.file_systems, attempt.stop);
  const Status reached = catalog.ok() ? (*catalog)->ListDatabases().status() : catalog.status();
  if (reached.ok() || reached.IsCancelled()) return reached.ok() ? std::move(catalog) : reached;
  if (is_needed) {
    return Error("{}; to take {} for no table's directory, add -D hive.metastore.uris=",
                 reached.message(), place.url);
  }
  attempt.rules.summary->Note(
      fmt::format("{} is taken for no Hive table's directory: {}", place.url, reached.message()));
  return nullptr;
}

}  // namespace

Result<std::vector<NamedCatalog>> CatalogsFor(const Location& place, const Attempt& attempt) {
  // It has those of -D.
  hive::Configuration::Values overrides = attempt.workspace.file_systems.configuration();
  std::erase_if(overrides, [](const auto& entry) { return !hive::IsOfMetastore(entry.first); });
  std::vector<NamedCatalog> catalogs;
  ARROW_ASSIGN_OR_RAISE(auto metastore, MetastoreFor(place, overrides, attempt));
  if (metastore != nullptr) catalogs.push_back({std::move(metastore), std::move(overrides)});
  catalogs.push_back({hive::MakeStoreCatalog(*attempt.workspace.store, /*warehouse=*/""),
                      {{"hive.metastore.uris", ""}, {"javax.jdo.option.ConnectionURL", ""}}});
  return catalogs;
}

}  // namespace ladle

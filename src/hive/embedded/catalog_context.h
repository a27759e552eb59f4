// What it takes to find tables and to change them, with no query engine.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/settings.h"
#include "base/status.h"
#include "engine/run.h"
#include "fs/file_systems.h"
#include "hive/catalog/access.h"
#include "hive/catalog/catalog.h"
#include "hive/embedded/configuration.h"
#include "values/rules.h"

namespace ladle::hive {
class Rehearsal;
struct ServerUrl;
}  // namespace ladle::hive

namespace ladle::hive::embedded {

// How a remote commit names the table that it is about, or with none the database.
std::string SubjectOf(std::string_view database, std::string_view table = "");

struct CatalogContext {
  const Settings& settings;
  const Configuration& configuration;
  const FileSystems& file_systems;
  const Journal& journal;
  Catalog& catalog;
  std::string& database;  // The current one.
  const Rules& rules;
  std::stop_token stop;
  std::shared_ptr<const ServerUrl> server = {};  // A job's own, in place of the settings' default.
  Rehearsal* rehearsal = nullptr;                // If set, nothing else may change.

  const std::string& DatabaseOf(const TableName& name) const {
    return name.database.empty() ? database : name.database;
  }
  // With the columns that it has now. That takes reading an Avro table's schema.
  Result<std::optional<Table>> FindTable(const TableName& name) const;
  // As it was stored, for a statement that needs no columns.
  Result<std::optional<Table>> FindEntry(const TableName& name) const;

  // These fail with Hive's error number, and offer the nearest name.
  Result<Database> RequireDatabase(const std::string& name) const;
  Result<Table> RequireTable(const TableName& name) const;
  // The failure of the latter, without its position.
  Status NoSuchTable(const TableName& name) const;

  // These also refuse a table to which Ladle cannot do that.
  Result<Table> RequireTable(const TableName& name, Access access) const;
  Status CheckTable(const Table& table, Access access) const;

  // Passes on a failure. With a metastore, it becomes one that HiveServer2 is to deal with.
  Status Beyond(const Status& failure) const;

  // The URL that the catalog keeps for a LOCATION clause.
  Result<std::string> LocationUrl(std::string_view typed) const;

  // With what the settings allow for this table.
  Rules RulesFor(const Table& table) const;
};

// A context with all that it refers to, for a job. `settings` and `journal` must outlive it.
class CatalogSession {
 public:
  // `overrides` replace the settings of hive-site.xml.
  static Result<std::shared_ptr<CatalogSession>> Open(const Settings& settings,
                                                      FileSystems file_systems,
                                                      const Journal& journal, Rules rules,
                                                      const Configuration::Values& overrides,
                                                      std::stop_token stop);

  const CatalogContext& context() const { return *context_; }
  void NameServer(std::shared_ptr<const ServerUrl> server) { context_->server = std::move(server); }

 private:
  Configuration configuration_;
  FileSystems file_systems_;
  std::unique_ptr<Catalog> catalog_;
  std::string database_ = "default";
  Rules rules_;
  std::optional<CatalogContext> context_;
};

}  // namespace ladle::hive::embedded

#include "hive/embedded/catalog_context.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "hive/catalog/serde_columns.h"
#include "hive/embedded/catalog_choice.h"

namespace ladle::hive::embedded {

std::string SubjectOf(std::string_view database, std::string_view table) {
  return fmt::format("hive:{}{}{}", database, table.empty() ? "" : "/", table);
}

Result<std::optional<Table>> CatalogContext::FindEntry(const TableName& name) const {
  ARROW_RETURN_NOT_OK(
      RecoverRemote(journal, std::vector{SubjectOf(DatabaseOf(name), name.table)}, stop));
  return catalog.FindTable(DatabaseOf(name), name.table);
}

Result<Database> CatalogContext::RequireDatabase(const std::string& name) const {
  ARROW_ASSIGN_OR_RAISE(std::optional<Database> found, catalog.FindDatabase(name));
  if (found) return std::move(*found);
  ARROW_ASSIGN_OR_RAISE(const auto known, catalog.ListDatabases());
  return Numbered(ErrorCode::kNoSuchDatabase,
                  Error("Database does not exist: {}{}", name, DidYouMean(name, known)));
}

Status CatalogContext::NoSuchTable(const TableName& name) const {
  if (const auto found = RequireDatabase(DatabaseOf(name)); !found.ok())
    return Error("Table not found '{}': {}", name.table, found.status().message());
  ARROW_ASSIGN_OR_RAISE(const auto known, catalog.ListTables(DatabaseOf(name)));
  return Error("Table not found '{}' in the database {}{}", name.table, DatabaseOf(name),
               DidYouMean(name.table, known));
}

Result<std::optional<Table>> CatalogContext::FindTable(const TableName& name) const {
  ARROW_ASSIGN_OR_RAISE(std::optional<Table> table, FindEntry(name));
  if (table) ARROW_RETURN_NOT_OK(ApplySerdeColumns(*table, file_systems));
  return table;
}

Result<Table> CatalogContext::RequireTable(const TableName& name) const {
  ARROW_ASSIGN_OR_RAISE(std::optional<Table> found, FindTable(name));
  if (found) return std::move(*found);
  return ErrorAt(name.at, ErrorCode::kNoSuchTable, NoSuchTable(name).message());
}

Result<Table> CatalogContext::RequireTable(const TableName& name, Access access) const {
  ARROW_ASSIGN_OR_RAISE(Table table, RequireTable(name));
  ARROW_RETURN_NOT_OK(CheckTable(table, access));
  return table;
}

Status CatalogContext::CheckTable(const Table& table, Access access) const {
  if (table.view && (access == Access::kInsert || !table.is_in_metastore)) {
    return Numbered(ErrorCode::kViewAsTarget,
                    Error("{} is a view, which has no rows of its own", table.FullName()));
  }
  ARROW_RETURN_NOT_OK(CheckAccess(table, access));
  if (access != Access::kWrite) return Status::OK();
  Table whole = table;
  ARROW_RETURN_NOT_OK(catalog.LoadConstraints(whole));
  if (std::ranges::none_of(whole.constraints, &Constraint::is_enforced)) return Status::OK();
  return Beyond(Error("{} has a NOT NULL, DEFAULT or CHECK constraint, which only INSERT applies",
                      table.FullName()));
}

Status CatalogContext::Beyond(const Status& failure) const {
  return failure.ok() || !NamesMetastore(configuration) ? failure
                                                        : LeaveToServer(failure.message());
}

Result<std::string> CatalogContext::LocationUrl(std::string_view typed) const {
  ARROW_ASSIGN_OR_RAISE(Location location, At("LOCATION", file_systems.Resolve(typed)));
  if (!IsUtf8(location.url)) return Error("the LOCATION {} is not UTF-8", Shown(location.url));
  if (location.url.starts_with("ladle:") && NamesMetastore(configuration)) {
    return Error(
        "{} is on Ladle's embedded file system, which the metastore cannot reach; set "
        "HADOOP_CONF_DIR, or give a LOCATION on the cluster",
        location.url);
  }
  return std::move(location.url);
}

Rules CatalogContext::RulesFor(const Table& table) const {
  Rules own = rules;
  own.allowed.Add(settings.AllowedFor(table.name));
  own.allowed.Add(settings.AllowedFor(table.FullName()));
  return own;
}

Result<std::shared_ptr<CatalogSession>> CatalogSession::Open(const Settings& settings,
                                                             FileSystems file_systems,
                                                             const Journal& journal, Rules rules,
                                                             const Configuration::Values& overrides,
                                                             std::stop_token stop) {
  auto session = std::make_shared<CatalogSession>();
  session->file_systems_ = std::move(file_systems);
  session->rules_ = std::move(rules);
  ARROW_ASSIGN_OR_RAISE(session->configuration_, Configuration::Load(overrides));
  ARROW_ASSIGN_OR_RAISE(session->catalog_, OpenCatalog(settings, session->configuration_,
                                                       session->file_systems_, journal, stop));
  session->context_.emplace(CatalogContext{.settings = settings,
                                           .configuration = session->configuration_,
                                           .file_systems = session->file_systems_,
                                           .journal = journal,
                                           .catalog = *session->catalog_,
                                           .database = session->database_,
                                           .rules = session->rules_,
                                           .stop = std::move(stop)});
  return session;
}

}  // namespace ladle::hive::embedded

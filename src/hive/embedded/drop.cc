// DROP DATABASE, DROP TABLE, DROP PARTITION and TRUNCATE.
#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "fs/steps.h"
#include "hive/catalog/hbase_table.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/catalog_choice.h"
#include "hive/embedded/change.h"
#include "hive/embedded/definitions.h"
#include "hive/embedded/partitions.h"
#include "hive/embedded/statements.h"
#include "hive/embedded/storage_handler.h"

namespace ladle::hive::embedded {
namespace {

using IsOwn = std::function<bool(const Tenant&)>;

bool OwnsFiles(const Table& table) {
  return !table.external || HasFlag(table, "external.table.purge");
}

// It goes before the definition, so that the statement can be run again if it fails in between.
Status DropFromHBase(const Context& context, const Table& table) {
  if (context.rehearsal != nullptr) return Status::OK();
  return IsInHBase(table) && OwnsFiles(table) ? HBaseHandler().Drop(context, table) : Status::OK();
}

bool ExcusesMissing(const Context& context, bool if_exists) {
  return if_exists || context.configuration.Flag("hive.exec.drop.ignorenonexistent");
}

// The directories that a statement removes. It keeps one that also holds another's files.
class Removals {
 public:
  Removals(const CatalogContext& context, IsOwn is_own)
      : context_(context), is_own_(std::move(is_own)) {}

  Status Add(const std::string& url) {
    ARROW_ASSIGN_OR_RAISE(Location directory, context_.file_systems.Resolve(url));
    for (Location above = directory; !above.IsRoot(); above = above.Parent()) {
      if (directories_.contains(above.url)) return Status::OK();
    }
    ARROW_ASSIGN_OR_RAISE(auto bystander, FindBystander(context_, directory, is_own_));
    if (!context_.file_systems.CheckRemovable(directory).ok()) bystander = "Ladle itself";
    if (bystander) {
      context_.rules.summary->Note(
          fmt::format("Kept {}, which holds the files of {}", url, *bystander));
      return Status::OK();
    }
    directories_.emplace(url, std::move(directory));
    return WarnOfGuests(url);
  }

  Status AddFilesOf(const Table& table) {
    if (!OwnsFiles(table) || table.storage.location.empty()) return Status::OK();
    ARROW_RETURN_NOT_OK(Add(table.storage.location));
    ARROW_ASSIGN_OR_RAISE(const auto names, context_.catalog.ListPartitions(table));
    return AddFilesOf(table, names);
  }

  Status AddFilesOf(const Table& table, std::span<const std::string> names) {
    ARROW_ASSIGN_OR_RAISE(const auto partitions, context_.catalog.FindPartitions(table, names));
    for (const Partition& partition : partitions)
      ARROW_RETURN_NOT_OK(Add(partition.storage.location));
    return Status::OK();
  }

  // Adds the directories under `root_url` that would be left empty, such as a day's without hours.
  Status AddEmptiedParents(const std::string& root_url) {
    std::map<std::string, Location, std::greater<>> parents;  // Each comes before its own parent.
    for (const auto& [url, directory] : directories_) {
      for (Location up = directory.Parent(); up.url.starts_with(root_url + "/"); up = up.Parent()) {
        parents.emplace(up.url, up);
      }
    }
    for (const auto& [url, parent] : parents) {
      ARROW_ASSIGN_OR_RAISE(const auto names, NamesIn(parent));
      const auto goes = [&](const std::string& name) {
        return directories_.contains(parent.Child(name).url);
      };
      if (std::ranges::all_of(names, goes)) ARROW_RETURN_NOT_OK(Add(url));
    }
    return Status::OK();
  }

  // Takes a directory off the list. False if it was not there.
  bool Spare(const std::string& url) { return directories_.erase(url) > 0; }

  bool Overlap(const std::string& url) const {
    return std::ranges::any_of(directories_, [&](const auto& entry) {
      return url.starts_with(entry.first + "/") || entry.first.starts_with(url + "/");
    });
  }

  void AddTo(Change& change) const {
    for (const auto& [url, directory] : directories_) change.Add(RemoveStep(directory));
  }

 private:
  // Hive removes these files too, and a script that drops, creates and loads again counts on that.
  Status WarnOfGuests(const std::string& url) const {
    ARROW_ASSIGN_OR_RAISE(const auto tenants, context_.catalog.TenantsOf(url));
    std::set<std::pair<std::string, std::string>> seen;
    for (const Tenant& tenant : tenants) {
      if (tenant.table.empty() || !seen.emplace(tenant.database, tenant.table).second) continue;
      ARROW_ASSIGN_OR_RAISE(const auto table,
                            context_.catalog.FindTable(tenant.database, tenant.table));
      if (!table || (is_own_(tenant) && OwnsFiles(*table))) continue;
      context_.rules.summary->Note(
          fmt::format("As in Hive, the files of the {}table {} go with the directory {}",
                      table->external ? "external " : "", table->FullName(), url));
    }
    return Status::OK();
  }

  const CatalogContext& context_;
  IsOwn is_own_;
  std::map<std::string, Location> directories_;
};

// Also gives those that temporary tables hide.
Result<std::vector<Table>> FindAll(const Context& context, const std::string& database,
                                   const std::vector<std::string>& names) {
  std::vector<Table> tables;
  for (const std::string& name : names) {
    ARROW_ASSIGN_OR_RAISE(std::optional<Table> table, context.catalog.FindTable(database, name));
    if (table && table->is_temporary) {
      tables.push_back(*table);
      FileSystems file_systems = context.file_systems;
      ARROW_ASSIGN_OR_RAISE(const auto shared,
                            OpenCatalog(context.settings, context.configuration, file_systems,
                                        context.journal, context.stop));
      ARROW_ASSIGN_OR_RAISE(table, shared->FindTable(database, name));
    }
    if (table) tables.push_back(*std::move(table));
  }
  return tables;
}

}  // namespace

Status DropInFavourOf(const CatalogContext& context, const Table& old, const Table& successor,
                      Change& change) {
  Removals removals(context, [&](const Tenant& tenant) { return IsOf(old, tenant); });
  ARROW_RETURN_NOT_OK(removals.AddFilesOf(old));
  const std::string& url = successor.storage.location;
  const bool is_renewed = removals.Spare(url);
  const bool would_inherit = !is_renewed && OwnsFiles(old) && url == old.storage.location;
  if (would_inherit || removals.Overlap(url)) {
    return Error("the files of the old {} cannot be removed from {}; choose another LOCATION",
                 old.FullName(), url);
  }
  if (is_renewed) ARROW_RETURN_NOT_OK(change.Renew(successor));
  change.Add(context.catalog.Drop(old));
  removals.AddTo(change);
  return Status::OK();
}

Status Execute(Context& context, const DropDatabase& statement) {
  if (statement.name == "default") return Error("Can not drop default database");
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToDatabase(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const auto database, context.catalog.FindDatabase(statement.name));
  if (!database) {
    return statement.if_exists ? Status::OK() : context.RequireDatabase(statement.name).status();
  }
  ARROW_ASSIGN_OR_RAISE(const auto tables, context.catalog.ListTables(statement.name));
  if (!tables.empty() && !statement.cascade) {
    return Error("Database {} is not empty; drop its {} table(s) first, or add CASCADE",
                 statement.name, tables.size());
  }
  Removals removals(context,
                    [&](const Tenant& tenant) { return tenant.database == statement.name; });
  ARROW_RETURN_NOT_OK(removals.Add(database->location));
  ARROW_ASSIGN_OR_RAISE(std::vector<Table> found, FindAll(context, statement.name, tables));
  std::erase_if(found, [](const Table& one) { return one.view && !one.view->is_materialized; });
  for (const Table& table : found) {
    ARROW_RETURN_NOT_OK(CheckRows(context, table, Access::kAlter));
    ARROW_RETURN_NOT_OK(removals.AddFilesOf(table));
    if (table.is_temporary) change->Add(context.catalog.Drop(table));
  }
  for (const Table& table : found) ARROW_RETURN_NOT_OK(DropFromHBase(context, table));
  change->Add(context.catalog.Drop(*database));
  removals.AddTo(*change);
  return change->Commit();
}

Status Execute(Context& context, const DropTable& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const auto table, context.FindEntry(statement.name));
  if (!table) {
    return ExcusesMissing(context, statement.if_exists)
               ? Status::OK()
               : context.RequireTable(statement.name).status();
  }
  if (table->view && table->view->is_materialized) return CheckAccess(*table, Access::kAlter);
  if (table->view.has_value() != statement.is_view) {
    if (statement.if_exists) return Status::OK();
    return statement.is_view ? Error("Cannot drop a base table with DROP VIEW")
                             : Error("Cannot drop a view with DROP TABLE");
  }
  if (!table->view) ARROW_RETURN_NOT_OK(CheckRows(context, *table, Access::kAlter));
  Removals removals(context, [&](const Tenant& tenant) { return IsOf(*table, tenant); });
  ARROW_RETURN_NOT_OK(removals.AddFilesOf(*table));
  ARROW_RETURN_NOT_OK(DropFromHBase(context, *table));
  change->Add(context.catalog.Drop(*table));
  removals.AddTo(*change);
  return change->Commit();
}

Status Execute(Context& context, const DropPartitions& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const Table table, context.RequireTable(statement.name, Access::kAlter));
  std::set<std::string> chosen;
  for (const PartitionSpec& spec : statement.partitions) {
    ARROW_ASSIGN_OR_RAISE(const auto matching, PartitionsMatching(context, table, spec));
    if (matching.empty() && !ExcusesMissing(context, statement.if_exists)) {
      return NoSuchPartition(table, spec);
    }
    chosen.insert(matching.begin(), matching.end());
  }
  const std::vector<std::string> names(chosen.begin(), chosen.end());
  ARROW_ASSIGN_OR_RAISE(const auto partitions, context.catalog.FindPartitions(table, names));
  Removals removals(context, [&](const Tenant& tenant) {
    return IsOf(table, tenant) && chosen.contains(tenant.partition);
  });
  if (OwnsFiles(table)) {
    ARROW_RETURN_NOT_OK(removals.AddFilesOf(table, names));
    ARROW_RETURN_NOT_OK(removals.AddEmptiedParents(table.storage.location));
  }
  change->Add(context.catalog.Drop(table, partitions));
  removals.AddTo(*change);
  for (const std::string& name : names) context.results.Report("Dropped the partition " + name);
  return change->Commit();
}

Status Execute(Context& context, const Truncate& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const Table table, context.RequireTable(statement.name, Access::kAlter));
  if (!OwnsFiles(table)) {
    return Numbered(ErrorCode::kNotManaged,
                    Error("Cannot truncate non-managed table {}", table.FullName()));
  }
  ARROW_ASSIGN_OR_RAISE(auto partitions, RequirePartitions(context, table, statement.partition));
  std::deque<Delivery> deliveries;
  std::vector<Delivery*> all;
  for (Partition& partition : partitions) {
    ARROW_ASSIGN_OR_RAISE(deliveries.emplace_back(),
                          change->Deliver(table, {std::move(partition)}, /*overwrite=*/true));
    all.push_back(&deliveries.back());
  }
  ARROW_RETURN_NOT_OK(change->Gather(all));
  return change->Commit();
}

}  // namespace ladle::hive::embedded

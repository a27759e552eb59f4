#include "hive/embedded/temporary_tables.h"

#include <algorithm>
#include <utility>

#include "fs/steps.h"
#include "hive/catalog/store_catalog.h"
#include "hive/embedded/rehearsal.h"

namespace ladle::hive::embedded {

class TemporaryTables::Overlay final : public Catalog {
 public:
  using Names = std::vector<std::string>;

  Overlay(const TemporaryTables& tables, std::unique_ptr<Catalog> shared)
      : tables_(tables), own_(*tables.own_), shared_(std::move(shared)) {}

  Result<Names> ListTables(std::string_view database) override {
    ARROW_ASSIGN_OR_RAISE(Names names, shared_->ListTables(database));
    if (!tables_.databases_.contains(database)) return names;
    ARROW_ASSIGN_OR_RAISE(const Names own, own_.ListTables(tables_.Hidden(database)));
    Names all;
    std::ranges::set_union(names, own, std::back_inserter(all));
    return all;
  }

  Result<std::optional<Table>> FindTable(std::string_view database,
                                         std::string_view name) override {
    ARROW_ASSIGN_OR_RAISE(std::optional<Table> table, FindOwn(database, name));
    return table ? table : shared_->FindTable(database, name);
  }

  Result<bool> IsTemporary(std::string_view database, std::string_view name) override {
    ARROW_ASSIGN_OR_RAISE(const std::optional<Table> table, FindOwn(database, name));
    return table.has_value();
  }

  Result<std::vector<Tenant>> TenantsOf(std::string_view location) override {
    return Revealed(shared_->TenantsOf(location));
  }
  Result<std::vector<Tenant>> TenantsUnder(std::string_view location) override {
    return Revealed(shared_->TenantsUnder(location));
  }

  Result<Names> ListPartitions(const Table& table) override {
    return Of(table).ListPartitions(Kept(table));
  }
  Result<std::vector<Partition>> FindPartitions(const Table& table,
                                                std::span<const std::string> names) override {
    return table.is_temporary ? own_.FindPartitions(Kept(table), names)
                              : shared_->FindPartitions(table, names);
  }
  Status LoadConstraints(Table& table) override { return Of(table).LoadConstraints(table); }
  Step Put(const Table& table) const override { return Of(table).Put(Kept(table)); }
  Step Put(const Table& table, std::span<const Partition> partitions) const override {
    return Of(table).Put(Kept(table), partitions);
  }
  Step PutUsual(const Table& table, std::span<const std::string> partitions) const override {
    return Of(table).PutUsual(Kept(table), partitions);
  }
  Step Alter(const Table& before, const Table& after, Alteration how) const override {
    return Of(before).Alter(Kept(before), Kept(after), how);
  }
  Step Alter(const Table& table, std::span<const Partition> partitions) const override {
    return Of(table).Alter(Kept(table), partitions);
  }
  Step Drop(const Table& table) const override { return Of(table).Drop(Kept(table)); }
  Step Drop(const Table& table, std::span<const Partition> partitions) const override {
    return Of(table).Drop(Kept(table), partitions);
  }

  Result<Names> ListDatabases() override { return shared_->ListDatabases(); }
  Result<std::optional<Database>> FindDatabase(std::string_view name) override {
    return shared_->FindDatabase(name);
  }
  Result<Names> ListViews(std::string_view database) override {
    return shared_->ListViews(database);
  }
  Result<Names> ListFunctions(std::string_view database) override {
    return shared_->ListFunctions(database);
  }
  Result<std::optional<StoredFunction>> FindFunction(std::string_view database,
                                                     std::string_view name) override {
    return shared_->FindFunction(database, name);
  }
  void Forget() override { shared_->Forget(); }
  Step Put(const Database& database) const override { return shared_->Put(database); }
  Step Put(const StoredFunction& function) const override { return shared_->Put(function); }
  Step Alter(const Database& database) const override { return shared_->Alter(database); }
  Step Drop(const StoredFunction& function) const override { return shared_->Drop(function); }
  Step Drop(const Database& database) const override { return shared_->Drop(database); }
  std::optional<Step> Retraction(const Step& put) const override {
    return shared_->Retraction(put);
  }
  std::vector<Step> Arrange(std::vector<Step> steps,
                            std::span<const Rewrite> rewrites) const override {
    return shared_->Arrange(std::move(steps), rewrites);
  }

 private:
  Catalog& Of(const Table& table) const { return table.is_temporary ? own_ : *shared_; }

  // As its catalog has it.
  Table Kept(Table table) const {
    if (table.is_temporary) table.database = tables_.Hidden(table.database);
    return table;
  }

  Result<std::optional<Table>> FindOwn(std::string_view database, std::string_view name) {
    if (!tables_.databases_.contains(database)) return std::nullopt;
    ARROW_ASSIGN_OR_RAISE(std::optional<Table> table,
                          own_.FindTable(tables_.Hidden(database), name));
    if (table) {
      table->database = database;
      table->is_temporary = true;
    }
    return table;
  }

  Result<std::vector<Tenant>> Revealed(Result<std::vector<Tenant>> tenants) const {
    if (!tenants.ok()) return tenants;
    const std::string prefix = tables_.Hidden("");
    for (Tenant& tenant : *tenants) {
      if (tenant.database.starts_with(prefix)) tenant.database.erase(0, prefix.size());
    }
    return tenants;
  }

  const TemporaryTables& tables_;
  Catalog& own_;
  std::unique_ptr<Catalog> shared_;
};

TemporaryTables::TemporaryTables(const Journal& journal, Rehearsal* rehearsal)
    : run_(journal, rehearsal == nullptr ? Run::Mode::kReal : Run::Mode::kRehearsal),
      own_(MakeStoreCatalog(*journal.store, "")) {
  if (rehearsal != nullptr) own_ = rehearsal->Over(std::move(own_));
}

std::string TemporaryTables::Hidden(std::string_view database) const {
  return fmt::format("session-{}/{}", run_.id(), database);
}

Status TemporaryTables::Admit(const std::string& database) {
  if (!databases_.insert(database).second || run_.is_rehearsal()) return Status::OK();
  return run_.CleanUpWith(own_->Drop(Database{.name = Hidden(database)}));
}

// No other program is to read them, so they need no cluster.
Result<std::string> TemporaryTables::NewLocation(const FileSystems& file_systems) {
  ARROW_ASSIGN_OR_RAISE(const Location root, file_systems.Resolve("ladle:/tmp/hive/" + run_.id()));
  if (locations_++ == 0 && !run_.is_rehearsal())
    ARROW_RETURN_NOT_OK(run_.CleanUpWith(RemoveStep(root)));
  return root.Child(std::to_string(locations_)).url;
}

Result<bool> TemporaryTables::Has(const std::string& name) const {
  for (const std::string& database : databases_) {
    ARROW_ASSIGN_OR_RAISE(const auto table, own_->FindTable(Hidden(database), name));
    if (table) return true;
  }
  return false;
}

std::unique_ptr<Catalog> TemporaryTables::Over(std::unique_ptr<Catalog> shared) {
  return std::make_unique<Overlay>(*this, std::move(shared));
}

}  // namespace ladle::hive::embedded

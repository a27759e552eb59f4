#include "hive/embedded/rehearsal.h"

#include <algorithm>
#include <ranges>

namespace ladle::hive {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view kStepKind = "rehearsed";

void SetPresent(Names& sorted, const std::string& name, bool is_present) {
  const auto at = std::ranges::lower_bound(sorted, name);
  const bool was_present = at != sorted.end() && *at == name;
  if (is_present && !was_present) sorted.insert(at, name);
  if (was_present && !is_present) sorted.erase(at);
}

}  // namespace

class Rehearsal::Overlay final : public Catalog {
 public:
  Overlay(Rehearsal& state, std::unique_ptr<Catalog> real)
      : state_(state), real_(std::move(real)) {}

  Result<Names> ListDatabases() override {
    ARROW_ASSIGN_OR_RAISE(Names names, real_->ListDatabases());
    for (const auto& [name, now] : state_.databases_) SetPresent(names, name, now.has_value());
    return names;
  }

  Result<std::optional<Database>> FindDatabase(std::string_view name) override {
    const auto changed = state_.databases_.find(std::string(name));
    return changed == state_.databases_.end() ? real_->FindDatabase(name) : changed->second;
  }

  Result<Names> ListTables(std::string_view database) override {
    return Listed(&Catalog::ListTables, database, state_.tables_, [](const auto&) { return true; });
  }
  Result<Names> ListViews(std::string_view database) override {
    return Listed(&Catalog::ListViews, database, state_.tables_,
                  [](const ChangedTable& changed) { return changed.table.view.has_value(); });
  }
  Result<Names> ListFunctions(std::string_view database) override {
    return Listed(&Catalog::ListFunctions, database, state_.functions_,
                  [](const auto&) { return true; });
  }

  Result<std::optional<Table>> FindTable(std::string_view database,
                                         std::string_view name) override {
    if (IsUntouched(database, name)) return real_->FindTable(database, name);
    const ChangedTable* changed = Changed(database, name);
    return changed == nullptr ? std::nullopt : std::optional(changed->table);
  }

  Result<std::optional<StoredFunction>> FindFunction(std::string_view database,
                                                     std::string_view name) override {
    const auto changed = state_.functions_.find(FullName(database, name));
    if (changed != state_.functions_.end()) return changed->second;
    if (state_.emptied_.contains(database)) return std::nullopt;
    return real_->FindFunction(database, name);
  }

  Result<Names> ListPartitions(const Table& table) override {
    const ChangedTable* changed = Changed(table.database, table.name);
    if (IsUntouched(table.database, table.name)) return real_->ListPartitions(table);
    Names names;
    if (changed == nullptr) return names;
    if (changed->origin) ARROW_RETURN_NOT_OK(real_->ListPartitions(*changed->origin).Value(&names));
    for (const auto& [name, now] : changed->partitions) SetPresent(names, name, now.has_value());
    return names;
  }

  Result<std::vector<Partition>> FindPartitions(const Table& table,
                                                std::span<const std::string> names) override {
    const ChangedTable* changed = Changed(table.database, table.name);
    if (IsUntouched(table.database, table.name)) return real_->FindPartitions(table, names);
    std::vector<Partition> found;
    if (changed == nullptr) return found;
    if (changed->origin)
      ARROW_RETURN_NOT_OK(real_->FindPartitions(*changed->origin, names).Value(&found));
    std::erase_if(found,
                  [&](const Partition& one) { return changed->partitions.contains(one.name); });
    for (Partition& one : found) {
      if (changed->has_cascaded || one.columns.empty()) one.columns = changed->earlier_columns;
    }
    for (const std::string& name : names) {
      const auto own = changed->partitions.find(name);
      if (own != changed->partitions.end() && own->second) found.push_back(*own->second);
    }
    for (Partition& one : found) {
      if (one.columns == table.columns) one.columns.clear();
    }
    std::ranges::sort(found, {}, &Partition::name);
    return found;
  }

  Result<std::vector<Tenant>> TenantsOf(std::string_view location) override {
    return Updated(real_->TenantsOf(location), location);
  }
  Result<std::vector<Tenant>> TenantsUnder(std::string_view location) override {
    return Updated(real_->TenantsUnder(location), location);
  }

  Status LoadConstraints(Table& table) override {
    return IsUntouched(table.database, table.name) ? real_->LoadConstraints(table) : Status::OK();
  }

  Step Put(const Database& database) const override {
    return state_.Defer(
        [&state = state_, database] { state.databases_[database.name] = database; });
  }
  Step Put(const Table& table) const override {
    return state_.Defer([&state = state_, table] {
      state.tables_[{table.database, table.name}] = ChangedTable{.table = table};
    });
  }
  Step Put(const Table& table, std::span<const Partition> partitions) const override {
    return SetPartitions(table, partitions, /*are_present=*/true);
  }
  Step PutUsual(const Table& table, std::span<const std::string> names) const override {
    std::vector<Partition> partitions;
    for (const std::string& name : names) {
      partitions.push_back({name, table.storage});
      partitions.back().storage.location += "/" + name;
    }
    return Put(table, partitions);
  }
  Step Put(const StoredFunction& function) const override {
    return state_.Defer([&state = state_, function] {
      state.functions_[{function.database, function.name}] = function;
    });
  }

  Step Alter(const Database& database) const override { return Put(database); }
  Step Alter(const Table& before, const Table& after, Alteration how) const override {
    return state_.Defer([&state = state_, before, after, how] {
      ChangedTable changed = std::move(state.Touch(before));
      const auto outdate = [&](std::vector<Field>& columns) {
        if (columns.empty() && before.columns != after.columns) columns = before.columns;
        if (how.cascade) columns.clear();
      };
      outdate(changed.earlier_columns);
      for (auto& partition : std::views::values(changed.partitions)) {
        if (partition) outdate(partition->columns);
      }
      changed.has_cascaded |= how.cascade;
      changed.table = after;
      state.tables_[{before.database, before.name}].reset();
      state.tables_[{after.database, after.name}] = std::move(changed);
    });
  }
  Step Alter(const Table& table, std::span<const Partition> partitions) const override {
    return Put(table, partitions);
  }

  Step Drop(const StoredFunction& function) const override {
    return state_.Defer([&state = state_, function] {
      state.functions_[{function.database, function.name}].reset();
    });
  }
  Step Drop(const Database& database) const override {
    return state_.Defer([&state = state_, name = database.name] {
      const auto is_inside = [&](const auto& entry) { return entry.first.first == name; };
      std::erase_if(state.tables_, is_inside);
      std::erase_if(state.functions_, is_inside);
      state.databases_[name].reset();
      state.emptied_.insert(name);
    });
  }
  Step Drop(const Table& table) const override {
    return state_.Defer(
        [&state = state_, table] { state.tables_[{table.database, table.name}].reset(); });
  }
  Step Drop(const Table& table, std::span<const Partition> partitions) const override {
    return SetPartitions(table, partitions, /*are_present=*/false);
  }

 private:
  bool IsUntouched(std::string_view database, std::string_view table) const {
    return !state_.emptied_.contains(database) &&
           !state_.tables_.contains(FullName(database, table));
  }

  const ChangedTable* Changed(std::string_view database, std::string_view table) const {
    const auto found = state_.tables_.find(FullName(database, table));
    if (found == state_.tables_.end()) return nullptr;
    const std::optional<ChangedTable>& now = found->second;
    return now ? &*now : nullptr;
  }

  template <typename Value, typename Wanted>
  Result<Names> Listed(Result<Names> (Catalog::*list)(std::string_view), std::string_view database,
                       const Changes<FullName, Value>& changes, Wanted is_wanted) {
    // A metastore may refuse to list what is in a database that it lacks.
    ARROW_ASSIGN_OR_RAISE(const auto real, real_->FindDatabase(database));
    Names names;
    if (real && !state_.emptied_.contains(database))
      ARROW_RETURN_NOT_OK((*real_.*list)(database).Value(&names));
    for (const auto& [name, now] : changes) {
      if (name.first == database) SetPresent(names, name.second, now && is_wanted(*now));
    }
    return names;
  }

  Result<std::vector<Tenant>> Updated(Result<std::vector<Tenant>> real,
                                      std::string_view location) const {
    ARROW_ASSIGN_OR_RAISE(std::vector<Tenant> tenants, std::move(real));
    std::erase_if(tenants, [&](const Tenant& tenant) {
      return tenant.table.empty() ? state_.databases_.contains(tenant.database)
                                  : !IsUntouched(tenant.database, tenant.table);
    });
    const std::string stem = fmt::format("{}{}", location, location.ends_with('/') ? "" : "/");
    const auto add = [&](Tenant tenant) {
      if ((tenant.location + "/").starts_with(stem)) tenants.push_back(std::move(tenant));
    };
    for (const auto& [name, now] : state_.databases_) {
      if (now) add({now->location, name, "", ""});
    }
    for (const auto& [name, now] : state_.tables_) {
      if (now) add({now->table.storage.location, name.first, name.second, ""});
    }
    return tenants;
  }

  Step SetPartitions(const Table& table, std::span<const Partition> partitions,
                     bool are_present) const {
    return state_.Defer([&state = state_, table, are_present,
                         all = std::vector(partitions.begin(), partitions.end())] {
      ChangedTable& changed = state.Touch(table);
      for (const Partition& one : all)
        changed.partitions[one.name] = are_present ? std::optional(one) : std::nullopt;
    });
  }

  Rehearsal& state_;
  std::unique_ptr<Catalog> real_;
};

std::unique_ptr<Catalog> Rehearsal::Over(std::unique_ptr<Catalog> real) {
  return std::make_unique<Overlay>(*this, std::move(real));
}

void Rehearsal::Commit(std::span<const Step> steps) {
  for (const Step& step : steps) {
    if (step.kind == kStepKind) deferred_.at(step.detail.get<size_t>())();
  }
  deferred_.clear();
}

Step Rehearsal::Defer(std::function<void()> change) {
  deferred_.push_back(std::move(change));
  return {std::string(kStepKind), deferred_.size() - 1};
}

Rehearsal::ChangedTable& Rehearsal::Touch(const Table& table) {
  std::optional<ChangedTable>& changed = tables_[{table.database, table.name}];
  return changed ? *changed : changed.emplace(ChangedTable{.table = table, .origin = table});
}

}  // namespace ladle::hive

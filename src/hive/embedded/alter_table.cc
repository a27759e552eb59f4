// ALTER TABLE and ALTER VIEW, where they change only a definition; and ALTER DATABASE.
#include <algorithm>
#include <ranges>
#include <utility>
#include <variant>

#include "base/strings.h"
#include "hive/catalog/serde_columns.h"
#include "hive/catalog/statistics.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/constraints.h"
#include "hive/embedded/definitions.h"
#include "hive/embedded/partitions.h"
#include "hive/embedded/statements.h"

namespace ladle::hive::embedded {
namespace {

// Applies one action to a table, or to a partition that stands as one.
class Alterer {
 public:
  Alterer(const Context& context, Table& table) : context_(context), table_(table) {}

  Status operator()(const alter::Touch& /*touch*/) const { return Status::OK(); }

  Status operator()(const alter::Columns& action) const {
    ARROW_RETURN_NOT_OK(CheckDeclaresColumns());
    if (action.replaces) table_.columns.clear();
    std::ranges::move(FieldsOf(action.columns), std::back_inserter(table_.columns));
    return Status::OK();
  }

  Status operator()(const alter::ChangeColumn& action) const {
    ARROW_RETURN_NOT_OK(CheckDeclaresColumns());
    std::vector<Field>& columns = table_.columns;
    ARROW_ASSIGN_OR_RAISE(size_t index, IndexOfColumn(table_, action.name));
    const Field changed = {action.column.name, action.column.type,
                           action.column.comment.value_or(columns[index].comment)};
    columns.erase(columns.begin() + static_cast<ptrdiff_t>(index));
    if (action.after == "") {
      index = 0;
    } else if (action.after) {
      ARROW_ASSIGN_OR_RAISE(index, IndexOfColumn(table_, *action.after));
      ++index;
    }
    columns.insert(columns.begin() + static_cast<ptrdiff_t>(index), changed);
    if (changed.name != action.name) Rename(action.name, changed.name);
    for (const Constraint& constraint : action.constraints)
      ARROW_RETURN_NOT_OK((*this)(constraint));
    return Status::OK();
  }

  Status operator()(const alter::SetProperties& action) const {
    for (const auto& [key, value] : action.properties) table_.properties[key] = value;
    return Status::OK();
  }

  Status operator()(const alter::UnsetProperties& action) const {
    Properties& properties = action.of_serde ? table_.storage.serde_properties : table_.properties;
    for (const std::string& key : action.keys) {
      if (properties.erase(key) > 0 || action.if_exists) continue;
      return Numbered(ErrorCode::kNoSuchProperty,
                      Error("{} has no property {}; add IF EXISTS", table_.FullName(), Shown(key)));
    }
    return Status::OK();
  }

  Status operator()(const StorageClauses& clauses) const {
    return Declare(context_, clauses, table_.storage);
  }

  Status operator()(const alter::SetLocation& action) const {
    DropStatistics(table_.properties);
    return context_.LocationUrl(action.location).Value(&table_.storage.location);
  }

  Status operator()(const alter::SetOwner& action) const {
    table_.owner = action.owner;
    return Status::OK();
  }

  Status operator()(const Buckets& action) const {
    Buckets& buckets = table_.storage.buckets;
    if (action.columns.empty() && action.count > 0) {
      if (buckets.count == 0)
        return Error("{} is not bucketed; add CLUSTERED BY", table_.FullName());
      buckets.count = action.count;
    } else {
      buckets = action;
    }
    if (action.count > 0)
      Warn("As in Hive, the rows that are there get the new buckets only by INSERT OVERWRITE");
    return Status::OK();
  }

  Status operator()(const alter::NotSorted& /*action*/) const {
    table_.storage.buckets.order.clear();
    return Status::OK();
  }

  Status operator()(const Skew& skew) const {
    if (table_.has_skew_directories)
      return LeaveToServer(table_.FullName() + " is STORED AS DIRECTORIES");
    table_.skew = skew;
    return Status::OK();
  }

  Status operator()(const Constraint& constraint) const {
    return AddConstraint(context_, constraint, table_);
  }

  Status operator()(const alter::DropConstraint& action) const {
    const auto is_named = [&](const Constraint& one) { return one.name == action.name; };
    if (std::erase_if(table_.constraints, is_named) > 0) return Status::OK();
    return Error("{} has no constraint {}; DESCRIBE FORMATTED lists them", table_.FullName(),
                 action.name);
  }

 private:
  void Warn(std::string text) const { context_.rules.summary->Note(std::move(text)); }

  Status CheckDeclaresColumns() const {
    Table resolved = table_;
    ARROW_RETURN_NOT_OK(ApplySerdeColumns(resolved, context_.file_systems));
    if (resolved.avro_schema.empty()) return Status::OK();
    return Error("the columns of {} are those of its Avro schema; change that", table_.FullName());
  }

  void Rename(const std::string& old, const std::string& name) const {
    Buckets& buckets = table_.storage.buckets;
    std::ranges::replace(buckets.columns, old, name);
    std::ranges::replace(std::views::keys(buckets.order), old, name);
    std::ranges::replace(table_.skew.columns, old, name);
    for (Constraint& constraint : table_.constraints)
      std::ranges::replace(constraint.columns, old, name);
    if (IsParquet(table_.storage) || DescribesItself(table_.storage))
      Warn(fmt::format("This format finds columns by name, so {} is NULL in the files that have {}",
                       name, old));
  }

  const Context& context_;
  Table& table_;
};

// What Ladle could not read before may stay so, which lets a table be mended step by step.
Status CheckAltered(const Context& context, const Table& before, Table& after) {
  if (after.view) return Status::OK();
  after.external = HasFlag(after, "EXTERNAL");
  if (IsTransactional(after) || after.properties.contains("storage_handler"))
    return context.Beyond(Error("Ladle cannot make {} transactional, or give it a storage handler",
                                after.FullName()));
  const bool was_sound = CheckAccess(before, Access::kRead).ok();
  if (!was_sound && after.columns == before.columns) return Status::OK();
  ARROW_RETURN_NOT_OK(ApplySerdeColumns(after, context.file_systems));
  ARROW_RETURN_NOT_OK(context.Beyond(FormatOf(after, after.storage).status()));
  return was_sound ? CheckShape(after) : context.Beyond(CheckShape(after));
}

bool AppliesToPartitions(const alter::Action& action) {
  if (const auto* unset = std::get_if<alter::UnsetProperties>(&action)) return unset->of_serde;
  if (const auto* change = std::get_if<alter::ChangeColumn>(&action))
    return change->constraints.empty();
  return std::holds_alternative<alter::Touch>(action) ||
         std::holds_alternative<alter::Columns>(action) ||
         std::holds_alternative<StorageClauses>(action) ||
         std::holds_alternative<alter::SetLocation>(action) ||
         std::holds_alternative<Buckets>(action);
}

Status AlterPartitions(const Context& context, const AlterTable& statement, const Table& table,
                       Change& change) {
  const Position at = statement.partition[0].at;
  if (!AppliesToPartitions(statement.action) || statement.cascade)
    return ErrorAt(at, ErrorCode::kOther, "this alters a whole table; remove the PARTITION clause");
  const bool moves = std::holds_alternative<alter::SetLocation>(statement.action);
  if (moves) ARROW_RETURN_NOT_OK(PlaceOf(context, table, statement.partition));
  ARROW_ASSIGN_OR_RAISE(auto partitions, RequirePartitions(context, table, statement.partition));
  for (Partition& partition : partitions) {
    Table before = table;
    before.storage = partition.storage;
    if (!partition.columns.empty()) before.columns = partition.columns;
    Table after = before;
    ARROW_RETURN_NOT_OK(std::visit(Alterer(context, after), statement.action));
    ARROW_RETURN_NOT_OK(CheckAltered(context, before, after));
    partition.storage = std::move(after.storage);
    partition.columns = std::move(after.columns);
    if (moves) DropStatistics(partition.properties);
  }
  change.Add(context.catalog.Alter(table, partitions));
  return Status::OK();
}

// A metastore cascades only if the table's own columns change.
Status CascadeAgain(const Context& context, const Table& table, Change& change) {
  ARROW_ASSIGN_OR_RAISE(const auto names, context.catalog.ListPartitions(table));
  ARROW_ASSIGN_OR_RAISE(auto partitions, context.catalog.FindPartitions(table, names));
  std::erase_if(partitions, [](const Partition& one) { return one.columns.empty(); });
  for (Partition& partition : partitions) partition.columns.clear();
  if (!partitions.empty()) change.Add(context.catalog.Alter(table, partitions));
  return Status::OK();
}

}  // namespace

Result<Table> TableToAlter(const CatalogContext& context, const TableName& name, bool is_view) {
  ARROW_ASSIGN_OR_RAISE(std::optional<Table> table, context.FindEntry(name));
  if (!table) return context.RequireTable(name);
  if (table->view && table->view->is_materialized)
    return LeaveToServer(table->FullName() + " is a materialized view");
  if (table->view.has_value() != is_view) {
    return ErrorAt(name.at, is_view ? ErrorCode::kIsNoView : ErrorCode::kIsView,
                   fmt::format("{} is {}", table->FullName(),
                               is_view ? "a table, and not a view" : "a view; use ALTER VIEW"));
  }
  if (!is_view) ARROW_RETURN_NOT_OK(context.CheckTable(*table, Access::kAlter));
  return *std::move(table);
}

Status Execute(Context& context, const AlterTable& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(Table table, TableToAlter(context, statement.name, statement.is_view));
  if (!statement.partition.empty()) {
    ARROW_RETURN_NOT_OK(AlterPartitions(context, statement, table, *change));
    return change->Commit();
  }
  ARROW_RETURN_NOT_OK(context.catalog.LoadConstraints(table));
  Table after = table;
  ARROW_RETURN_NOT_OK(std::visit(Alterer(context, after), statement.action));
  ARROW_RETURN_NOT_OK(CheckAltered(context, table, after));
  if (after.columns != table.columns || after.constraints != table.constraints)
    ARROW_RETURN_NOT_OK(CheckConstraints(context, after));
  const bool allows_any_type =
      !context.configuration.Flag("hive.metastore.disallow.incompatible.col.type.changes");
  change->Add(context.catalog.Alter(table, after, {statement.cascade, allows_any_type}));
  if (statement.cascade && after.columns == table.columns)
    ARROW_RETURN_NOT_OK(CascadeAgain(context, after, *change));
  return change->Commit();
}

Status Execute(Context& context, const AlterDatabase& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToDatabase(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(Database database, context.RequireDatabase(statement.name));
  for (const auto& [key, value] : statement.properties) database.properties[key] = value;
  if (statement.owner) {
    database.owner = *statement.owner;
    database.owner_is_role = statement.owner_is_role;
  }
  if (statement.location) {
    if (database.name == "default")
      return Error("the database default is where hive.metastore.warehouse.dir says; set that");
    ARROW_ASSIGN_OR_RAISE(database.location, context.LocationUrl(*statement.location));
  }
  change->Add(context.catalog.Alter(database));
  return change->Commit();
}

}  // namespace ladle::hive::embedded

#include "hive/embedded/insert.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "hive/embedded/constraints.h"
#include "hive/embedded/statements.h"
#include "hive/embedded/storage_handler.h"
#include "hive/syntax/query.h"
#include "values/batch.h"

namespace ladle::hive::embedded {
namespace {

// Rows fill keys in the table's order, so a clause in another one would mislead.
Status CheckKeyOrder(const Table& table, const PartitionSpec& spec) {
  auto next = table.partition_keys.begin();
  for (const PartitionTerm& term : spec) {
    if (term.value) continue;
    next = std::ranges::find(next, table.partition_keys.end(), term.key, &Field::name);
    if (next != table.partition_keys.end()) continue;
    return ErrorAt(term.at, ErrorCode::kOther,
                   fmt::format("list the keys in the order that {} has them", table.FullName()));
  }
  return Status::OK();
}

Result<Destination> DestinationOf(const Context& context, const Insert::Branch& branch) {
  Destination destination = {.columns = branch.columns, .overwrite = branch.overwrite};
  ARROW_ASSIGN_OR_RAISE(destination.table, context.RequireTable(branch.name));
  ARROW_ASSIGN_OR_RAISE(destination.keys, ValuesOf(context, destination.table, branch.partition));
  ARROW_RETURN_NOT_OK(CheckKeyOrder(destination.table, branch.partition));
  return destination;
}

// Puts each column's default in the place of the word DEFAULT among VALUES.
Result<QueryPtr> WithDefaults(const QueryPtr& query, const Destination& destination) {
  const auto is_default = [](const Node& value) {
    return value.form == Node::Form::kName && value.text == "default";
  };
  const auto* values = std::get_if<ValueRows>(&query->body);
  if (values == nullptr || std::ranges::none_of(values->rows | std::views::join, is_default))
    return query;
  const std::vector<std::string> names =
      destination.columns.empty() ? NamesOf(destination.table.columns) : destination.columns;
  Query filled = *query;
  for (std::vector<Node>& row : std::get<ValueRows>(filled.body).rows) {
    for (size_t i = 0; i < std::min(row.size(), names.size()); ++i) {
      if (!is_default(row[i])) continue;
      ARROW_ASSIGN_OR_RAISE(const NodePtr value, DefaultNode(destination.table, names[i]));
      row[i] = *value;
    }
  }
  return std::make_shared<const Query>(std::move(filled));
}

// Stops the analysis of a query that reads a certain table.
class Watchful final : public TableScans {
 public:
  Watchful(const Context& context, std::string table)
      : TableScans(context), table_(std::move(table)) {}

  Result<TableShape> Find(const TableName& name) override {
    ARROW_ASSIGN_OR_RAISE(TableShape shape, TableScans::Find(name));
    if (shape.database + "." + shape.name != table_) return shape;
    has_stopped_ = true;
    return Error("the query reads its target");
  }

  bool has_stopped() const { return has_stopped_; }

 private:
  std::string table_;
  bool has_stopped_ = false;
};

// Which partitions rows choose is known only once they are written, and a change can claim only
// once. So a lone branch of that kind waits until then. Gives its table's name in that case.
Result<std::string> ClaimAhead(const Context& context, const Insert& statement, Change& change) {
  std::vector<Change::Partitions> claims;
  for (const Insert::Branch& branch : statement.branches) {
    if (branch.directory) continue;
    ARROW_ASSIGN_OR_RAISE(const Destination to, DestinationOf(context, branch));
    Change::Partitions& claim = claims.emplace_back(to.table.FullName());
    if (!LacksValues(to.keys)) claim.names = std::vector{PartitionWith(to.table, to.keys)};
  }
  if (claims.size() == 1 && !claims[0].names) return claims[0].table;
  ARROW_RETURN_NOT_OK(change.Claim(claims));
  return "";
}

Status CheckApart(const std::vector<WritePlan>& plans) {
  for (const WritePlan& outer : plans) {
    if (!outer.destination.is_directory) continue;
    const std::string& url = outer.destination.table.storage.location;
    for (const WritePlan& inner : plans) {
      if (!inner.destination.table.storage.location.starts_with(url + "/")) continue;
      return Error(
          "the statement overwrites {} and also writes inside it; choose another directory", url);
    }
  }
  return Status::OK();
}

Status WriteBranches(const Context& context, const Insert& statement, TableScans& tables,
                     Change& change) {
  std::vector<WritePlan> plans;
  ARROW_ASSIGN_OR_RAISE(auto no_commits, HoldCommits(context.journal));
  for (const Insert::Branch& branch : statement.branches) {
    ARROW_ASSIGN_OR_RAISE(auto plan, PlanBranch(context, branch, tables));
    if (plan) plans.push_back(std::move(*plan));
  }
  no_commits.reset();
  ARROW_RETURN_NOT_OK(CheckApart(plans));
  for (const WritePlan& plan : plans)
    ARROW_RETURN_NOT_OK(
        Numbered(ErrorCode::kFailedJob, tables.Vouch(Write(context, plan, change))));
  return change.Commit();
}

}  // namespace

Result<Table> TableToFill(const Context& context, const TableName& name) {
  ARROW_ASSIGN_OR_RAISE(Table table, context.RequireTable(name, Access::kInsert));
  ARROW_RETURN_NOT_OK(context.catalog.LoadConstraints(table));
  return table;
}

Result<std::optional<WritePlan>> PlanBranch(const Context& context, const Insert::Branch& branch,
                                            TableScans& tables) {
  if (branch.directory) {
    ARROW_ASSIGN_OR_RAISE(const AnalysedQuery query,
                          Analyse(*branch.query, tables, context.functions));
    ARROW_ASSIGN_OR_RAISE(Destination destination,
                          DestinationFor(context, *branch.directory, query));
    return PlanWrite(context, std::move(destination), query);
  }
  ARROW_ASSIGN_OR_RAISE(Destination destination, DestinationOf(context, branch));
  ARROW_RETURN_NOT_OK(CheckRows(context, destination.table, Access::kInsert));
  ARROW_RETURN_NOT_OK(context.catalog.LoadConstraints(destination.table));
  if (branch.if_not_exists) {
    if (branch.partition.empty()) {
      return ErrorAt(branch.name.at, ErrorCode::kOther, "IF NOT EXISTS needs a PARTITION clause");
    }
    ARROW_ASSIGN_OR_RAISE(const Place place, PlaceOf(context, destination.table, branch.partition));
    if (!place.is_new) return std::nullopt;
  }
  ARROW_ASSIGN_OR_RAISE(const QueryPtr rows, WithDefaults(branch.query, destination));
  ARROW_ASSIGN_OR_RAISE(const AnalysedQuery query, Analyse(*rows, tables, context.functions));
  return PlanWrite(context, std::move(destination), query);
}

Result<int64_t> CountOf(const Context& context, const std::string& select) {
  int64_t count = 0;
  ARROW_RETURN_NOT_OK(context.ForEachBatch(
      fmt::format("SELECT count(*) FROM ({})", select),
      {{.name = "rows", .type = Type::Of(Kind::kInt64)}}, [&](const arrow::RecordBatch& batch) {
        if (batch.num_rows() > 0) count = ColumnView(*batch.column_data()[0]).Get<int64_t>(0);
        return Status::OK();
      }));
  return count;
}

Status WriteScanned(const Context& context, Destination destination, const std::string& select,
                    Change& change) {
  AnalysedQuery query = {.columns = SchemaOf(FieldsToFill(destination.table, destination.keys))};
  std::vector<std::string> names;
  while (names.size() < query.columns.size()) names.push_back(OutputName(names.size()));
  query.sql = fmt::format("SELECT {0} FROM ({1}) AS scanned({0})", fmt::join(names, ", "), select);
  ARROW_ASSIGN_OR_RAISE(const WritePlan plan, PlanWrite(context, std::move(destination), query));
  return Write(context, plan, change);
}

Status Execute(Context& context, const Insert& statement) {
  std::vector<TableName> targets;
  for (const Insert::Branch& branch : statement.branches) {
    if (!branch.directory) targets.push_back(branch.name);
  }
  ARROW_ASSIGN_OR_RAISE(const auto change,
                        Change::ToTables(context, targets, Change::Extent::kRows));
  ARROW_ASSIGN_OR_RAISE(const std::string unclaimed, ClaimAhead(context, statement, *change));
  Watchful watchful(context, unclaimed);
  Status written = WriteBranches(context, statement, watchful, *change);
  if (!watchful.has_stopped()) return written;
  // It may write what it has read, so no other writer may come in between.
  ARROW_RETURN_NOT_OK(change->Claim({.table = unclaimed}));
  TableScans tables(context);
  return WriteBranches(context, statement, tables, *change);
}

}  // namespace ladle::hive::embedded

// SELECT and INSERT.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "hive/analysis/analyse.h"
#include "hive/embedded/change.h"
#include "hive/embedded/statements.h"
#include "hive/embedded/storage_handler.h"
#include "hive/embedded/table_scans.h"
#include "hive/embedded/write_plan.h"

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

// Nothing if the branch is to be left out.
Result<std::optional<WritePlan>> PlanBranch(const Context& context, const Insert::Branch& branch,
                                            TableScans& tables) {
  Destination destination = {.columns = branch.columns, .overwrite = branch.overwrite};
  ARROW_ASSIGN_OR_RAISE(destination.table, context.RequireTable(branch.name));
  ARROW_RETURN_NOT_OK(CheckRows(context, destination.table, Access::kWrite));
  ARROW_ASSIGN_OR_RAISE(destination.keys, ValuesOf(context, destination.table, branch.partition));
  ARROW_RETURN_NOT_OK(CheckKeyOrder(destination.table, branch.partition));
  if (branch.if_not_exists) {
    if (branch.partition.empty()) {
      return ErrorAt(branch.name.at, ErrorCode::kOther, "IF NOT EXISTS needs a PARTITION clause");
    }
    ARROW_ASSIGN_OR_RAISE(const Place place, PlaceOf(context, destination.table, branch.partition));
    if (!place.is_new) return std::nullopt;
  }
  ARROW_ASSIGN_OR_RAISE(const AnalysedQuery query,
                        Analyse(*branch.query, tables, context.functions));
  return PlanWrite(context, std::move(destination), query);
}

}  // namespace

Status Execute(Context& context, const SelectRows& statement) {
  TableScans tables(context);
  ARROW_ASSIGN_OR_RAISE(auto no_commits, HoldCommits(context.journal));
  ARROW_ASSIGN_OR_RAISE(AnalysedQuery query, Analyse(*statement.query, tables, context.functions));
  no_commits.reset();

  const bool qualified = context.configuration.Flag("hive.resultset.use.unique.column.names");
  for (size_t i = 0; qualified && i < query.columns.size(); ++i) {
    query.columns[i].name = query.headers[i];
  }
  ARROW_RETURN_NOT_OK(context.results.Start(query.columns, query.constants));
  return tables.Vouch(context.ForEachBatch(
      query.sql, query.columns,
      [&](const arrow::RecordBatch& batch) { return context.results.Write(batch); }));
}

Status Execute(Context& context, const Insert& statement) {
  std::vector<TableName> targets;
  targets.reserve(statement.branches.size());
  for (const Insert::Branch& branch : statement.branches) targets.push_back(branch.name);
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTables(context, targets));

  TableScans tables(context);
  std::vector<WritePlan> plans;
  ARROW_ASSIGN_OR_RAISE(auto no_commits, HoldCommits(context.journal));
  for (const Insert::Branch& branch : statement.branches) {
    ARROW_ASSIGN_OR_RAISE(auto plan, PlanBranch(context, branch, tables));
    if (plan) plans.push_back(std::move(*plan));
  }
  no_commits.reset();

  for (const WritePlan& plan : plans) {
    ARROW_RETURN_NOT_OK(
        Numbered(ErrorCode::kFailedJob, tables.Vouch(Write(context, plan, *change))));
  }
  return change->Commit();
}

}  // namespace ladle::hive::embedded

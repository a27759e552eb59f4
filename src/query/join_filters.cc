// Through DuckDB's C++ API, as the C one cannot see a plan.
#include "query/join_filters.h"

#include <algorithm>

#include <duckdb/main/client_context.hpp>
#include <duckdb/main/config.hpp>
#include <duckdb/main/connection.hpp>
#include <duckdb/optimizer/optimizer_extension.hpp>
#include <duckdb/planner/operator/logical_comparison_join.hpp>

namespace ladle::query {
namespace {

using duckdb::LogicalComparisonJoin;
using duckdb::LogicalOperator;
using enum duckdb::LogicalOperatorType;

bool IsHashJoin(const LogicalOperator& step) {
  return step.type == LOGICAL_COMPARISON_JOIN &&
         std::ranges::count(static_cast<const LogicalComparisonJoin&>(step).conditions,
                            duckdb::ExpressionType::COMPARE_EQUAL,
                            &duckdb::JoinCondition::comparison) > 0;
}

bool StreamsFromScan(const LogicalOperator& step) {
  if (step.type == LOGICAL_FILTER || step.type == LOGICAL_PROJECTION || IsHashJoin(step))
    return StreamsFromScan(*step.children[0]);
  return step.type == LOGICAL_GET;
}

void DropUnsafeFilters(duckdb::OptimizerExtensionInput& input,
                       duckdb::unique_ptr<LogicalOperator>& step) {
  for (auto& child : step->children) DropUnsafeFilters(input, child);
  if (step->type != LOGICAL_COMPARISON_JOIN && step->type != LOGICAL_DELIM_JOIN) return;
  const auto& filters = static_cast<LogicalComparisonJoin&>(*step).filter_pushdown;
  // A join on two inequalities fills its filter from the wrong side.
  if (filters != nullptr && !StreamsFromScan(*step)) filters->probe_info.clear();
}

}  // namespace

void KeepJoinFiltersSafe(duckdb_connection connection) {
  duckdb::ClientContext& context = *reinterpret_cast<duckdb::Connection*>(connection)->context;
  duckdb::OptimizerExtension::Register(duckdb::DBConfig::GetConfig(context),
                                       {.optimize_function = DropUnsafeFilters});
}

}  // namespace ladle::query

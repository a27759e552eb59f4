// Through DuckDB's C++ API, as the C one cannot see a plan.
#include "query/optimizer.h"

#include <array>
#include <vector>

#include <duckdb/main/client_context.hpp>
#include <duckdb/main/config.hpp>
#include <duckdb/main/connection.hpp>
#include <duckdb/optimizer/optimizer.hpp>
#include <duckdb/optimizer/optimizer_extension.hpp>
#include <duckdb/optimizer/rule/date_trunc_simplification.hpp>
#include <duckdb/optimizer/rule/equal_or_null_simplification.hpp>
#include <duckdb/planner/operator/logical_get.hpp>
#include <fmt/ranges.h>

namespace ladle::query {
namespace {

constexpr auto kFaultyPasses = std::to_array<std::string_view>({
    "common_subplan",            // Mixes up the columns of subqueries that are nearly alike.
    "deliminator",               // Gets <> wrong in a correlated subquery.
    "top_n_window_elimination",  // Loses rows and expressions under a filter on row_number().
    "window_self_join",          // Ignores frames, and reads a random input twice.
});

// Both turn NULL into false, which shows under NOT and in a select list.
bool IsFaulty(const duckdb::unique_ptr<duckdb::Rule>& rule) {
  return dynamic_cast<const duckdb::EqualOrNullSimplification*>(rule.get()) != nullptr ||
         dynamic_cast<const duckdb::DateTruncSimplificationRule*>(rule.get()) != nullptr;
}

void HideStatistics(duckdb::LogicalOperator& step) {
  for (const auto& child : step.children) HideStatistics(*child);
  if (step.type != duckdb::LogicalOperatorType::LOGICAL_GET) return;
  duckdb::TableFunction& scan = static_cast<duckdb::LogicalGet&>(step).function;
  // With these, min() and max() are answered unread, and cut to eight bytes.
  scan.get_partition_stats = nullptr;
  if (scan.name != kReadParquetWarily) return;
  scan.statistics = nullptr;
  scan.statistics_extended = nullptr;
  scan.filter_pushdown = false;
}

void Guard(duckdb::OptimizerExtensionInput& input,
           duckdb::unique_ptr<duckdb::LogicalOperator>& plan) {
  std::erase_if(input.optimizer.rewriter.rules, IsFaulty);
  HideStatistics(*plan);
}

}  // namespace

std::string FaultyPasses() { return fmt::to_string(fmt::join(kFaultyPasses, ",")); }

std::string AllPasses() {
  std::vector<std::string> passes = duckdb::ListAllOptimizers();
  std::erase(passes, "extension");  // The guards.
  return fmt::to_string(fmt::join(passes, ","));
}

void GuardOptimizer(duckdb_connection connection) {
  duckdb::ClientContext& context = *reinterpret_cast<duckdb::Connection*>(connection)->context;
  duckdb::OptimizerExtension::Register(duckdb::DBConfig::GetConfig(context),
                                       {.pre_optimize_function = Guard});
}

}  // namespace ladle::query

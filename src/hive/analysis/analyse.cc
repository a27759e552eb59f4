#include "hive/analysis/analyse.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "hive/analysis/context.h"
#include "hive/analysis/queries.h"

namespace ladle::hive {
namespace {

struct Definition {
  size_t scan = 0;
  std::string sql;
};

// Takes the definitions of the scans from `first` on.
std::string TakeWithSql(std::vector<Definition>& definitions, size_t first) {
  const auto begin = std::ranges::lower_bound(definitions, first, {}, &Definition::scan);
  std::string sql;
  for (auto each = begin; each != definitions.end(); ++each) {
    sql += (sql.empty() ? "WITH " : ", ") + each->sql;
  }
  definitions.erase(begin, definitions.end());
  return sql;
}

Result<std::string> SelectOf(Tables& tables, const analysis::Scan& scan,
                             std::vector<Definition>& earlier) {
  if (!scan.script) {
    return tables.Scan(scan.table, fmt::to_string(fmt::join(scan.conditions, " AND ")));
  }
  ScriptRun run = scan.script->run;
  run.input_sql.insert(0, TakeWithSql(earlier, scan.script->first_scan));
  const Position at = run.transform.at;
  return analysis::Located(at, tables.ScanOutput(std::move(run)), ErrorCode::kOther);
}

// DuckDB puts each of these where it is named, and then pushes projections and filters into it.
Result<std::string> WithScansSql(const analysis::Context& context) {
  std::vector<Definition> definitions;
  for (size_t i = 0; i < context.scans.size(); ++i) {
    const analysis::Scan& scan = context.scans[i];
    ARROW_ASSIGN_OR_RAISE(const std::string select, SelectOf(context.tables, scan, definitions));
    definitions.push_back(
        {i, fmt::format("{}({}{}) AS NOT MATERIALIZED ({}) ", analysis::ScanName(i),
                        fmt::join(scan.column_names, ", "),
                        scan.table.with_file_name ? ", " + scan.file_column : "", select)});
  }
  return TakeWithSql(definitions, 0);
}

}  // namespace

Result<AnalysedQuery> Analyse(const Query& query, Tables& tables, Functions& functions) {
  analysis::Context context{.tables = tables, .functions = functions};
  ARROW_ASSIGN_OR_RAISE(analysis::Relation rows,
                        analysis::AnalyseQuery(context, query, {}, analysis::Role::kOutermost));
  AnalysedQuery result{.headers = std::move(rows.headers)};
  std::vector<std::string> items;
  for (const analysis::ScopeColumn& column : rows.columns) {
    items.push_back(fmt::format("{} AS {}", column.value.sql, OutputName(items.size())));
    result.columns.push_back({.name = column.name, .type = column.value.type});
    result.constants.push_back(column.is_constant);
  }
  ARROW_ASSIGN_OR_RAISE(const std::string with, WithScansSql(context));
  result.sql = fmt::format("{}SELECT {} FROM {}", with, fmt::join(items, ", "), rows.sql);
  return result;
}

}  // namespace ladle::hive

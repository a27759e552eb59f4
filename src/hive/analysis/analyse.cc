#include "hive/analysis/analyse.h"

#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/analysis/context.h"
#include "hive/analysis/queries.h"

namespace ladle::hive {
namespace {

// Puts the scans where `sql` has their marks. Were they queries of a WITH, DuckDB would take them
// for correlated in a subquery that is, and then refuse to join them in some ways.
std::string WithScans(std::string_view sql, const std::vector<std::string>& scans) {
  std::string whole;
  bool is_mark = false;
  for (const std::string_view piece : SplitOn(sql, analysis::kScanMark)) {
    whole += is_mark ? std::string_view(scans[std::stoul(std::string(piece))]) : piece;
    is_mark = !is_mark;
  }
  return whole;
}

Result<std::string> SelectOf(Tables& tables, const analysis::Scan& scan,
                             const std::vector<std::string>& earlier) {
  if (!scan.script) {
    return tables.Scan(scan.table, fmt::to_string(fmt::join(scan.conditions, " AND ")));
  }
  ScriptRun run = *scan.script;
  run.input_sql = WithScans(run.input_sql, earlier);
  const Position at = run.transform.at;
  return analysis::Located(at, tables.ScanOutput(run), ErrorCode::kOther);
}

// Each as an item of a FROM.
Result<std::vector<std::string>> ScansSql(const analysis::Context& context) {
  std::vector<std::string> scans;
  for (const analysis::Scan& scan : context.scans) {
    ARROW_ASSIGN_OR_RAISE(const std::string select, SelectOf(context.tables, scan, scans));
    scans.push_back(fmt::format("({}) AS scan{}({}{})", select, scans.size(),
                                fmt::join(scan.column_names, ", "),
                                scan.table.with_file_name ? ", " + scan.file_column : ""));
  }
  return scans;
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
  ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> scans, ScansSql(context));
  result.sql = fmt::format("SELECT {} FROM {}", fmt::join(items, ", "), WithScans(rows.sql, scans));
  return result;
}

}  // namespace ladle::hive

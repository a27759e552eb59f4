#include "hive/analysis/transform.h"

#include <deque>
#include <memory>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/analysis/select.h"

namespace ladle::hive::analysis {
namespace {

Result<Schema> OutputOf(const Transform& transform) {
  const Type string = Type::Of(Kind::kString);
  if (transform.columns.empty()) {
    return Schema{{.name = "key", .type = string}, {.name = "value", .type = string}};
  }
  Schema columns;
  for (const ColumnDefinition& column : transform.columns) {
    if (std::ranges::count(columns, column.name, &Column::name) > 0) {
      return ErrorAt(column.at, ErrorCode::kDuplicateColumn,
                     fmt::format("the program already has a column {}", Shown(column.name)));
    }
    columns.push_back({.name = column.name, .type = column.type});
  }
  return columns;
}

// The input is a query of its own, so it sees the WITH queries around it, but no columns.
Result<Relation> AnalyseInput(Context& context, const Query& query, const Scope& outer) {
  std::deque<Scope> scopes;
  for (const Scope* level = &outer; level; level = level->outer) {
    Scope& copy = scopes.emplace_back(Scope{.with = level->with});
    if (scopes.size() > 1) scopes[scopes.size() - 2].outer = &copy;
  }
  Query input{.at = query.at, .body = query.body};
  std::get<Select>(input.body).transform.reset();
  return AnalyseSelect(context, input, scopes.front(), Role::kSubquery);
}

}  // namespace

Result<Relation> AnalyseTransform(Context& context, const Query& query, const Scope& outer) {
  const Transform& transform = *std::get<Select>(query.body).transform;
  ScriptRun script{.transform = transform};
  ARROW_ASSIGN_OR_RAISE(const Relation input, AnalyseInput(context, query, outer));
  script.input_sql =
      fmt::format("SELECT {} FROM {}", fmt::join(SqlOf(input.columns), ", "), input.sql);
  for (const ScopeColumn& column : input.columns) {
    script.input.push_back({.name = column.name, .type = column.value.type});
    script.constants.push_back(column.is_constant);
  }
  ARROW_ASSIGN_OR_RAISE(script.output, OutputOf(transform));
  Relation rows;
  for (const Column& column : script.output) {
    rows.columns.push_back({.name = column.name, .value = context.NewColumn(column.type)});
    rows.headers.push_back(column.name);
  }
  rows.sql = SelectSql({"*"}, ScanName(context.scans.size()));
  context.scans.push_back({.column_names = SqlOf(rows.columns),
                           .script = std::make_shared<const ScriptRun>(std::move(script))});
  return rows;
}

}  // namespace ladle::hive::analysis

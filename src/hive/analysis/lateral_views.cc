#include "hive/analysis/lateral_views.h"

#include <utility>
#include <vector>

#include "hive/analysis/calls.h"
#include "hive/analysis/expressions.h"
#include "hive/analysis/from.h"

namespace ladle::hive::analysis {
namespace {

Result<Columns> GenerateBuiltIn(Context& context, const LateralView& view, std::string_view name,
                                std::vector<Expression> arguments, std::string& rows_sql) {
  ARROW_ASSIGN_OR_RAISE(
      const Generator generator,
      Located(view.call.at, context.functions.Generate(name, std::move(arguments), view.outer),
              ErrorCode::kOther));
  // As an item of a select list it streams, and keeps the rows' order; a lateral join would not.
  Layer items(context);
  const Expression item = items.Add({.sql = generator.sql});
  Layer fields(context);
  Columns columns;
  for (size_t i = 0; i < generator.columns.size(); ++i) {
    columns.push_back(
        {.name = generator.columns[i].name, .value = fields.Add(generator.ColumnOf(item.sql, i))});
  }
  rows_sql = fields.Extend(items.Extend(std::move(rows_sql)));
  return columns;
}

}  // namespace

Result<Columns> Generate(Context& context, const LateralView& view, const Scope& scope,
                         std::string& rows_sql) {
  const Node& call = view.call;
  Callee callee;
  if (call.form == Node::Form::kCall) {
    ARROW_ASSIGN_OR_RAISE(callee, FindCallee(context, call));
  }
  if (callee.kind != FunctionKind::kTable || call.distinct || call.over) {
    return ErrorAt(call.at, ErrorCode::kOther,
                   "expected a plain call of a table function, such as explode()");
  }
  ARROW_ASSIGN_OR_RAISE(
      auto arguments, BindArguments(context, call, {.scope = scope, .clause = "a table function"}));
  ARROW_ASSIGN_OR_RAISE(
      Columns columns,
      callee.macro ? ExpandTableMacro(context, view, *callee.macro, std::move(arguments), rows_sql)
                   : GenerateBuiltIn(context, view, callee.name, std::move(arguments), rows_sql));
  if (!view.columns.empty() && view.columns.size() != columns.size()) {
    return ErrorAt(call.at, ErrorCode::kWrongAliasCount,
                   fmt::format("the number of aliases is {}, but the number of columns that {}() "
                               "makes here is {}",
                               view.columns.size(), call.text, columns.size()));
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    columns[i].qualifier = view.alias;
    if (!view.columns.empty()) columns[i].name = view.columns[i];
  }
  ARROW_RETURN_NOT_OK(CountPart(context, call.at));
  return columns;
}

Status AddLateralView(Context& context, const LateralView& view, const Scope& outer,
                      Relation& rows) {
  ARROW_ASSIGN_OR_RAISE(
      Columns added, Generate(context, view, {.columns = rows.columns, .outer = &outer}, rows.sql));
  return AppendColumns(view.call.at, std::move(added), rows.columns);
}

}  // namespace ladle::hive::analysis

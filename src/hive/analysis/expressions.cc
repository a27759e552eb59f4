#include "hive/analysis/expressions.h"

#include <algorithm>

#include "base/strings.h"
#include "hive/analysis/calls.h"
#include "hive/analysis/grouping_sets.h"
#include "hive/analysis/queries.h"
#include "hive/analysis/windows.h"
#include "hive/functions/literals.h"
#include "hive/syntax/lexer.h"

namespace ladle::hive::analysis {
namespace {

using Form = Node::Form;

// Above a grouping, only its keys are left, and columns of the queries around this one.
Status CheckVisible(const ScopeColumn& column, Position at, const Place& place) {
  const auto has_it = [&](std::span<const ScopeColumn> columns) {
    return std::ranges::any_of(
        columns, [&](const ScopeColumn& each) { return each.value.sql == column.value.sql; });
  };
  if (!place.grouping || has_it(place.grouping->columns) || !has_it(place.scope.columns)) {
    return Status::OK();
  }
  if (!place.grouping->aggregates) {
    return ErrorAt(at, ErrorCode::kNoSuchColumn,
                   fmt::format("with SELECT DISTINCT, {} can use {} only if it is selected",
                               place.clause, Shown(column.name)));
  }
  return ErrorAt(at, ErrorCode::kNotInGroupBy,
                 fmt::format("{} is not in GROUP BY; add it there, or use it in an aggregate",
                             Shown(column.name)));
}

Result<Expression> BindNameOrField(Context& context, const Node& node, const Place& place) {
  if (node.form == Form::kName) {
    ARROW_ASSIGN_OR_RAISE(const ScopeColumn* alias, FindColumn(node, {.columns = place.aliases}));
    if (alias) return alias->value;
  }
  ARROW_ASSIGN_OR_RAISE(const ScopeColumn* column, FindColumn(node, place.scope));
  if (column) {
    ARROW_RETURN_NOT_OK(CheckVisible(*column, node.at, place));
    if (column->file_of) context.scans[*column->file_of].table.with_file_name = true;
    return column->value;
  }
  if (node.form == Form::kName && node.text == "grouping__id") return BindGrouping(node, place);
  if (node.form == Form::kName) {
    return UnknownColumn(node, {.columns = place.aliases, .outer = &place.scope});
  }
  const Node& prefix = node.operands[0];
  const Result<Expression> whole = Bind(context, prefix, place);
  if (!whole.ok()) {
    const auto named = FindColumn(prefix, place.scope);
    const bool is_unknown = prefix.form == Form::kName && named.ok() && *named == nullptr;
    return is_unknown ? UnknownQualifier(prefix, place.scope) : whole.status();
  }
  return Located(node.at, context.functions.Field(*whole, node.text), ErrorCode::kOther);
}

bool UsesColumn(const Node& node, const Scope& scope) {
  return FindColumn(node, scope).ValueOr(nullptr) != nullptr ||
         std::ranges::any_of(node.operands,
                             [&](const Node& each) { return UsesColumn(each, scope); });
}

Result<Expression> BindAggregate(Context& context, const Node& call, std::string_view name,
                                 const Place& place) {
  if (!place.grouping || !place.grouping->aggregates) {
    return ErrorAt(call.at, ErrorCode::kMisplacedAggregate,
                   fmt::format("the aggregate {}() cannot stand in {}", call.text, place.clause));
  }
  if (!UsesColumn(call, {.columns = place.scope.columns}) && UsesColumn(call, place.scope)) {
    return ErrorAt(call.at, ErrorCode::kMisplacedAggregate,
                   fmt::format("{}() takes only columns of the query around this one; work it out "
                               "there, in a subquery of FROM",
                               call.text));
  }
  ARROW_ASSIGN_OR_RAISE(
      auto arguments,
      BindArguments(context, call, {.scope = place.scope, .clause = "an aggregate"}));
  ARROW_ASSIGN_OR_RAISE(
      const Expression value,
      Located(call.at, context.functions.Aggregate(name, std::move(arguments), call.distinct,
                                                   place.grouping->order_sql)));
  return place.grouping->aggregates->Add(value);
}

Result<Expression> BindCall(Context& context, const Node& call, const Place& place) {
  if (call.text == "grouping") return BindGrouping(call, place);
  ARROW_ASSIGN_OR_RAISE(const Callee callee, FindCallee(context, call));
  const auto fail = [&](std::string_view problem, ErrorCode code = ErrorCode::kOther) {
    return ErrorAt(call.at, code, fmt::format("{}() {}", call.text, problem));
  };
  switch (callee.kind) {
    case FunctionKind::kTable:
      return fail("makes rows, so it must be alone in its SELECT list; or use LATERAL VIEW",
                  ErrorCode::kMisplacedTableFunction);
    case FunctionKind::kWindow:
      if (!call.over) return fail("needs an OVER clause");
      return BindWindowCall(context, call, callee.name, place);
    case FunctionKind::kAggregate:
      return call.over ? BindWindowCall(context, call, callee.name, place)
                       : BindAggregate(context, call, callee.name, place);
    case FunctionKind::kScalar:
      break;
  }
  if (call.over) return fail("is not an aggregate or a window function, so it takes no OVER");
  if (call.distinct) return fail("is not an aggregate, so it takes no DISTINCT");
  ARROW_ASSIGN_OR_RAISE(auto arguments, BindArguments(context, call, place));
  if (callee.macro) return ExpandMacro(context, call, *callee.macro, std::move(arguments));
  return Located(call.at, context.functions.Call(callee.name, std::move(arguments)));
}

Result<Expression> BindSubquery(Context& context, const Node& node, const Place& place) {
  if (place.clause == "ON" || place.clause == "a macro") {
    return ErrorAt(node.at, ErrorCode::kOther,
                   fmt::format("a subquery cannot stand in {}; move it to WHERE", place.clause));
  }
  Scope outer = place.scope;
  if (place.grouping) outer.columns = place.grouping->columns;
  const int layers_beside = std::exchange(context.layers, 0);
  ARROW_ASSIGN_OR_RAISE(const Relation rows, AnalyseQuery(context, *node.query, outer));
  ARROW_RETURN_NOT_OK(AddLayers(context, node.at, 1, layers_beside));
  const Type boolean = Type::Of(Kind::kBoolean);
  if (node.form == Form::kExists) {
    return Expression{
        .type = boolean, .sql = fmt::format("(EXISTS {})", rows.sql), .has_subquery = true};
  }
  if (rows.columns.size() != 1) {
    return ErrorAt(
        node.query->at, ErrorCode::kOther,
        fmt::format("this subquery must select one column, not {}", rows.columns.size()));
  }
  const Expression& column = rows.columns[0].value;
  if (node.form == Form::kScalarQuery)
    return Expression{.type = column.type, .sql = rows.sql, .has_subquery = true};
  ARROW_ASSIGN_OR_RAISE(const Expression sought, Bind(context, node.operands[0], place));
  ARROW_ASSIGN_OR_RAISE(const auto sides,
                        Located(node.at, context.functions.Comparable({sought, column})));
  return Expression{
      .type = boolean,
      .sql = fmt::format("({} IN {})", sides[0].sql, SelectSql({sides[1].sql}, rows.sql)),
      .is_random = sought.is_random,
      .has_subquery = true};
}

Result<Expression> BindByForm(Context& context, const Node& node, const Place& place) {
  switch (node.form) {
    case Form::kNull:
      return NullLiteral();
    case Form::kBoolean:
      return BooleanLiteral(node.text == "true");
    case Form::kString:
      return StringLiteral(node.text);
    case Form::kNumber:
      return Located(node.at, NumberLiteral(node.text), ErrorCode::kOther);
    case Form::kDate:
      return Located(node.at, DateLiteral(node.text), ErrorCode::kOther);
    case Form::kTimestamp:
      return Located(node.at, TimestampLiteral(node.text), ErrorCode::kOther);
    case Form::kInterval: {
      ARROW_ASSIGN_OR_RAISE(const Expression amount, Bind(context, node.operands[0], place));
      return Located(
          node.at, context.functions.Call("internal_interval", {StringLiteral(node.text), amount}),
          ErrorCode::kOther);
    }
    case Form::kName:
    case Form::kField:
      return BindNameOrField(context, node, place);
    case Form::kCall:
      return BindCall(context, node, place);
    case Form::kCast: {
      ARROW_ASSIGN_OR_RAISE(const Expression value, Bind(context, node.operands[0], place));
      return Located(node.at, context.functions.Cast(value, *node.type));
    }
    case Form::kScalarQuery:
    case Form::kExists:
    case Form::kInQuery:
      return BindSubquery(context, node, place);
    case Form::kStar:
      break;
  }
  return ErrorAt(node.at, ErrorCode::kOther, "* cannot stand here");
}

}  // namespace

Result<Expression> Bind(Context& context, const Node& node, const Place& place) {
  if (place.grouping) {
    for (const auto& [key, column] : place.grouping->expressions) {
      if (SameExpression(node, *key, place.scope)) return column;
    }
  }
  // The parser bounds one tree, but WITH can hang one below another.
  if (++context.expression_depth > kMaxDepth) return TooDeep(node.at);
  ARROW_ASSIGN_OR_RAISE(Expression value, BindByForm(context, node, place));
  --context.expression_depth;
  ARROW_RETURN_NOT_OK(CheckSize(node.at, value.sql));
  return value;
}

Result<std::string> BindCondition(Context& context, const Node& node, const Place& place) {
  ARROW_ASSIGN_OR_RAISE(const Expression value, Bind(context, node, place));
  ARROW_ASSIGN_OR_RAISE(Expression condition,
                        Located(node.at, context.functions.Condition(value), ErrorCode::kOther));
  return std::move(condition.sql);
}

Result<std::vector<Expression>> BindArguments(Context& context, const Node& call,
                                              const Place& place) {
  std::vector<Expression> arguments;
  for (const Node& operand : call.operands) {
    if (operand.form != Form::kStar) {
      ARROW_ASSIGN_OR_RAISE(arguments.emplace_back(), Bind(context, operand, place));
      continue;
    }
    if (call.text == "count" && !call.distinct && call.operands.size() == 1 && operand.text.empty())
      break;
    ARROW_ASSIGN_OR_RAISE(const Columns columns, BindStar(operand, place));
    for (const ScopeColumn& column : columns) arguments.push_back(column.value);
  }
  return arguments;
}

Result<Columns> BindStar(const Node& star, const Place& place) {
  ARROW_ASSIGN_OR_RAISE(Columns columns, star.form == Form::kStar
                                             ? ExpandStar(star, place.scope)
                                             : ExpandPattern(star, place.scope));
  for (const ScopeColumn& column : columns)
    ARROW_RETURN_NOT_OK(CheckVisible(column, star.at, place));
  return columns;
}

Result<std::string> SortSql(Context& context, const SortTerm& term, const Expression& value) {
  ARROW_ASSIGN_OR_RAISE(
      const std::string key,
      Located(term.value.at, context.functions.SortKey(value), ErrorCode::kOther));
  return fmt::format("{} {} NULLS {}", key, term.descending ? "DESC" : "ASC",
                     term.nulls_first ? "FIRST" : "LAST");
}

bool HasAggregate(Context& context, const Node& node) {
  if (node.over ? HasAggregate(context, *node.over)
                : IsCallOfKind(context, node, FunctionKind::kAggregate)) {
    return true;
  }
  return std::ranges::any_of(node.operands,
                             [&](const Node& each) { return HasAggregate(context, each); });
}

bool HasAggregate(Context& context, const Window& window) {
  const auto has = [&](const Node& node) { return HasAggregate(context, node); };
  return std::ranges::any_of(window.partition_by, has) ||
         std::ranges::any_of(window.order_by, has, &SortTerm::value);
}

}  // namespace ladle::hive::analysis

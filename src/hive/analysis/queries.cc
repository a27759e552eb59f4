#include "hive/analysis/queries.h"

#include <array>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/analysis/expressions.h"
#include "hive/analysis/ordering.h"
#include "hive/analysis/pruning.h"
#include "hive/analysis/select.h"
#include "hive/analysis/transform.h"

namespace ladle::hive::analysis {
namespace {

constexpr int kMaxQueryDepth = 100;

Result<std::string> Converted(Context& context, Position at, const Expression& value,
                              const Type& type) {
  if (value.type == type) return value.sql;
  ARROW_ASSIGN_OR_RAISE(Expression converted, Located(at, context.functions.Cast(value, type)));
  return std::move(converted.sql);
}

// HiveQL's words too.
std::string_view NameOf(SetOperation::Operator op) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"UNION ALL", "UNION", "INTERSECT ALL", "INTERSECT", "EXCEPT ALL", "EXCEPT"});
  return kNames[static_cast<size_t>(op)];
}

// The first operand names the columns, and all of them decide the types.
Result<Columns> UnitedColumns(Context& context, const SetOperation& operation,
                              std::span<const Relation> operands) {
  Columns columns;
  for (const ScopeColumn& first : operands[0].columns) {
    columns.push_back({.name = first.name, .value = context.NewColumn(first.value.type)});
  }
  for (size_t i = 1; i < operands.size(); ++i) {
    const Position at = operation.operands[i]->at;
    if (operands[i].columns.size() != columns.size()) {
      return ErrorAt(at, ErrorCode::kOther,
                     fmt::format("the sides of {} must have equally many columns, not {} and {}",
                                 NameOf(operation.operators[i - 1]), columns.size(),
                                 operands[i].columns.size()));
    }
    for (size_t c = 0; c < columns.size(); ++c) {
      Type& type = columns[c].value.type;
      auto united = UnionType(type, operands[i].columns[c].value.type);
      ARROW_ASSIGN_OR_RAISE(type,
                            Located(at, At("column " + Shown(columns[c].name), std::move(united)),
                                    ErrorCode::kOther));
    }
  }
  return columns;
}

Result<Relation> AnalyseSetOperation(Context& context, const SetOperation& operation,
                                     const Scope& outer, Role role) {
  if (operation.operators.empty())
    return AnalyseQuery(context, *operation.operands[0], outer, role);
  std::vector<Relation> operands;
  for (const QueryPtr& operand : operation.operands) {
    ARROW_ASSIGN_OR_RAISE(operands.emplace_back(), AnalyseQuery(context, *operand, outer));
  }
  Relation result{.sql = "("};
  ARROW_ASSIGN_OR_RAISE(result.columns, UnitedColumns(context, operation, operands));
  for (size_t i = 0; i < operands.size(); ++i) {
    const Position at = operation.operands[i]->at;
    std::vector<std::string> items;
    for (size_t c = 0; c < result.columns.size(); ++c) {
      const ScopeColumn& source = operands[i].columns[c];
      ScopeColumn& column = result.columns[c];
      ARROW_ASSIGN_OR_RAISE(const std::string sql,
                            Converted(context, at, source.value, column.value.type));
      items.push_back(fmt::format("{} AS {}", sql, column.value.sql));
      if (source.value.type == column.value.type) {
        column.origins.insert(column.origins.end(), source.origins.begin(), source.origins.end());
      }
    }
    if (i > 0) {
      const std::string_view name = NameOf(operation.operators[i - 1]);
      // In DuckDB it binds tighter than the others.
      if (i > 1 && name.starts_with("INTERSECT")) result.sql = "(" + result.sql + ")";
      result.sql += fmt::format(" {} ", name);
    }
    result.sql += SelectSql(items, operands[i].sql);
    ARROW_RETURN_NOT_OK(CheckSize(at, result.sql));
  }
  result.sql += ")";
  // The alias that Hive makes up for a union.
  for (const ScopeColumn& column : result.columns) result.headers.push_back("_u1." + column.name);
  return result;
}

// The target converts each value, so on the way none may lose a digit to its neighbours' type.
Result<Type> TypeOfValues(const Type& a, const Type& b) {
  if (a == b) return a;
  const auto either = [&](auto is) { return is(a.kind) || is(b.kind); };
  const bool widens_exactly = (IsInteger(a.kind) && IsInteger(b.kind)) ||
                              either([](Kind kind) { return kind == Kind::kNull; });
  if (widens_exactly || either(IsNested)) return UnionType(a, b);
  return Type::Of(Kind::kString);
}

Result<Relation> AnalyseValues(Context& context, const ValueRows& values, const Scope& outer) {
  const size_t width = values.rows[0].size();
  std::vector<Type> types(width);
  std::vector<Expression> cells;
  for (const auto& row : values.rows) {
    for (size_t c = 0; c < width; ++c) {
      ARROW_ASSIGN_OR_RAISE(cells.emplace_back(),
                            Bind(context, row[c], {.scope = outer, .clause = "VALUES"}));
      ARROW_ASSIGN_OR_RAISE(types[c], Located(row[c].at, TypeOfValues(types[c], cells.back().type),
                                              ErrorCode::kOther));
    }
  }
  Relation result;
  for (size_t c = 0; c < width; ++c) {
    result.headers.push_back(fmt::format("col{}", c + 1));
    result.columns.push_back({.name = result.headers.back(), .value = context.NewColumn(types[c])});
  }
  std::vector<std::string> rows;
  for (size_t r = 0; r < values.rows.size(); ++r) {
    std::vector<std::string> row(width);
    for (size_t c = 0; c < width; ++c) {
      ARROW_ASSIGN_OR_RAISE(
          row[c], Converted(context, values.rows[r][c].at, cells[r * width + c], types[c]));
    }
    rows.push_back(fmt::format("({})", fmt::join(row, ", ")));
  }
  result.sql = fmt::format("(SELECT * FROM (VALUES {}) AS rows_({}))", fmt::join(rows, ", "),
                           fmt::join(SqlOf(result.columns), ", "));
  return result;
}

Result<Relation> AnalyseBody(Context& context, const Query& query, const Scope& outer, Role role) {
  const auto* select = std::get_if<Select>(&query.body);
  if (select && !select->transform) return AnalyseSelect(context, query, outer, role);
  if (const auto* values = std::get_if<ValueRows>(&query.body)) {
    return AnalyseValues(context, *values, outer);
  }
  ARROW_ASSIGN_OR_RAISE(
      Relation rows,
      select ? AnalyseTransform(context, query, outer)
             : AnalyseSetOperation(context, std::get<SetOperation>(query.body), outer, role));
  ARROW_ASSIGN_OR_RAISE(
      const std::string clauses,
      OrderAndLimitSql(context, query, role,
                       {.scope = outer, .clause = "ORDER BY", .aliases = rows.columns}));
  if (!clauses.empty()) rows.sql = SelectSql(SqlOf(rows.columns), rows.sql, clauses);
  rows.is_sorted |= Sorts(query, role);
  return rows;
}

}  // namespace

Result<Relation> AnalyseQuery(Context& context, const Query& query, const Scope& outer, Role role) {
  ARROW_RETURN_NOT_OK(CountPart(context, query.at));
  if (++context.query_depth > kMaxQueryDepth) {
    return ErrorAt(
        query.at, ErrorCode::kOther,
        fmt::format("queries nest more than {} deep, counting those of WITH and views; store a "
                    "step in a table",
                    kMaxQueryDepth));
  }
  ARROW_ASSIGN_OR_RAISE(Relation rows,
                        AnalyseBody(context, query, {.with = query.with, .outer = &outer}, role));
  --context.query_depth;
  if (query.limit) ForgetOrigins(rows.columns);
  ARROW_RETURN_NOT_OK(CheckSize(query.at, rows.sql));
  return rows;
}

}  // namespace ladle::hive::analysis

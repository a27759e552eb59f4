#include "hive/embedded/constraints.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "hive/embedded/place.h"
#include "hive/embedded/table_scans.h"
#include "hive/functions/literals.h"
#include "hive/syntax/parser.h"
#include "hive/syntax/quoting.h"
#include "query/sql_text.h"

namespace ladle::hive::embedded {
namespace {

using Sort = Constraint::Sort;

// Hive's, in the order of Constraint::Sort.
constexpr auto kNamePrefixes =
    std::to_array<std::string_view>({"pk", "fk", "uc", "nn", "dc", "ck"});

// The only table that a constraint can see: the rows that are being written.
class NewRows final : public TableScans {
 public:
  NewRows(const Context& context, const Table& table, Schema schema, std::string sql)
      : TableScans(context),
        shape_{table.database, table.name, std::move(schema), {}},
        sql_(std::move(sql)) {}

  Result<TableShape> Find(const TableName& /*name*/) override {
    if (std::exchange(is_found_, true)) return Error("a constraint cannot read a table");
    return shape_;
  }
  Result<std::string> Scan(const TableShape& /*shape*/, const std::string& /*condition*/) override {
    return sql_;
  }

 private:
  TableShape shape_;
  std::string sql_;
  bool is_found_ = false;
};

// The positions in a failure would be those of a text that the user never saw.
Result<AnalysedQuery> AnalyseText(const Context& context, const Table& table,
                                  const std::string& text, NewRows rows) {
  const auto analyse = [&]() -> Result<AnalysedQuery> {
    ARROW_ASSIGN_OR_RAISE(const Statement statement, Parse(text));
    return Analyse(*std::get<SelectRows>(statement).query, rows, context.functions);
  };
  Result<AnalysedQuery> query = analyse();
  if (query.ok()) return query;
  std::string_view cause = query.status().message();
  if (cause.starts_with("line ")) cause.remove_prefix(cause.find(": ") + 2);
  return context.Beyond(Numbered(ErrorCode::kWrongConstraint,
                                 Error("in a constraint of {}: {}", table.FullName(), cause)));
}

std::string DefaultText(const Table& table, const std::string& column) {
  const auto found = std::ranges::find_if(table.constraints, [&](const Constraint& one) {
    return one.sort == Sort::kDefault && one.is_enforced && one.columns == std::vector{column};
  });
  return found == table.constraints.end() ? "" : found->expression;
}

Status CheckParent(const Context& context, const Table& table, const Constraint& key) {
  Table parent = table;
  if (key.parent_database != table.database || key.parent_table != table.name) {
    ARROW_ASSIGN_OR_RAISE(
        parent, context.RequireTable({.database = key.parent_database, .table = key.parent_table}));
  }
  for (const std::string& name : key.parent_columns)
    ARROW_RETURN_NOT_OK(IndexOfColumn(parent, name));
  return Status::OK();
}

}  // namespace

Status AddConstraint(const Context& context, Constraint constraint, Table& table) {
  if (constraint.name.empty())
    constraint.name =
        fmt::format("{}_{}", kNamePrefixes[static_cast<size_t>(constraint.sort)], NewRunId());
  if (std::ranges::count(table.constraints, constraint.name, &Constraint::name) > 0)
    return Error("{} already has a constraint {}", table.FullName(), constraint.name);
  if (constraint.sort == Sort::kPrimaryKey &&
      std::ranges::count(table.constraints, Sort::kPrimaryKey, &Constraint::sort) > 0) {
    return Error("{} already has a primary key", table.FullName());
  }
  if (constraint.sort == Sort::kForeignKey) {
    if (constraint.parent_database.empty()) constraint.parent_database = context.database;
    ARROW_RETURN_NOT_OK(CheckParent(context, table, constraint));
  }
  table.constraints.push_back(std::move(constraint));
  return Status::OK();
}

Status CheckConstraints(const Context& context, const Table& table) {
  for (const Constraint& constraint : table.constraints) {
    for (const std::string& name : constraint.columns) {
      const bool is_key = std::ranges::count(table.partition_keys, name, &Field::name) > 0;
      if (is_key && !constraint.is_enforced) continue;
      ARROW_ASSIGN_OR_RAISE(const size_t index,
                            At("the constraint " + constraint.name, IndexOfColumn(table, name)));
      ARROW_ASSIGN_OR_RAISE(const Expression value, DefaultValue(context, table, name));
      ARROW_RETURN_NOT_OK(
          context.functions.Assign(value, {.name = name, .type = table.columns[index].type}));
    }
  }
  return Constrained(context, table, SchemaOf(table.columns), "").status();
}

Result<NodePtr> DefaultNode(const Table& table, const std::string& column) {
  const std::string text = DefaultText(table, column);
  return ParseExpression(text.empty() ? "null" : text);
}

Result<Expression> DefaultValue(const Context& context, const Table& table,
                                const std::string& column) {
  const std::string text = DefaultText(table, column);
  if (text.empty()) return NullLiteral();
  ARROW_ASSIGN_OR_RAISE(const AnalysedQuery query,
                        AnalyseText(context, table, "select " + text, {context, table, {}, ""}));
  return Expression{
      .type = query.columns[0].type, .sql = "(" + query.sql + ")", .has_subquery = true};
}

Result<std::string> Constrained(const Context& context, const Table& table, const Schema& schema,
                                const std::string& sql) {
  std::string tests;
  std::string failures;
  for (size_t next = schema.size(); const Constraint& constraint : table.constraints) {
    const bool is_check = constraint.sort == Sort::kCheck;
    if (!constraint.is_enforced || (!is_check && constraint.sort != Sort::kNotNull)) continue;
    tests += is_check ? fmt::format(", not ({}\n)", constraint.expression)
                      : fmt::format(", {} is null", QuotedName(constraint.columns[0]));
    const std::string message =
        is_check
            ? fmt::format("a row breaks CHECK {} of {}", constraint.expression, table.FullName())
            : fmt::format("a row has NULL for the column {} of {}, which is NOT NULL",
                          constraint.columns[0], table.FullName());
    failures +=
        fmt::format(" WHEN {} THEN error({})", OutputName(next++), query::SqlString(message));
  }
  if (tests.empty()) return sql;
  ARROW_ASSIGN_OR_RAISE(
      const AnalysedQuery query,
      AnalyseText(context, table, fmt::format("select *{} from {}", tests, QuotedName(table.name)),
                  {context, table, schema, sql}));
  // DuckDB could move a filter before those of the query, and fail on rows that are left out.
  std::vector<std::string> items = {fmt::format("CASE{} ELSE {} END", failures, OutputName(0))};
  while (items.size() < schema.size()) items.push_back(OutputName(items.size()));
  return fmt::format("SELECT {} FROM ({})", fmt::join(items, ", "), query.sql);
}

}  // namespace ladle::hive::embedded

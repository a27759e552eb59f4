#include "sql/read_plan.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "sql/definer.h"
#include "sql/key_ranges.h"
#include "sql/lookup.h"
#include "sql/user_sql.h"

namespace ladle {
namespace {

Result<UserSql> ParseFlag(std::string_view flag, std::string_view text, const Dialect& dialect) {
  return At(flag, UserSql::Parse(text, dialect.lexis()));
}

Status MarkAsText(std::span<SqlColumn> columns, std::span<const std::string> names,
                  std::string_view owner) {
  for (const std::string& name : names) {
    ARROW_ASSIGN_OR_RAISE(const size_t index, ColumnIndex(columns, name, owner));
    ReadAsText(columns[index]);
  }
  return Status::OK();
}

// Comes before columns are given their true types. One that the user wants as text has none.
Status DescribeOrigin(const ReadPlan& plan, Origin& origin) {
  origin = {.is_table = plan.table.has_value(),
            .columns = plan.columns,
            .may_be_verbatim = origin.may_be_verbatim};
  for (SqlColumn& column : origin.columns) {
    column.nullable = true;
    if (column.as_text) column.declared.clear();
  }
  if (!plan.table) return Status::OK();
  for (const size_t index : plan.table->primary_key)
    origin.primary_key.push_back(plan.table->columns[index].name);
  Connection& connection = *plan.connections[0];
  ARROW_RETURN_NOT_OK(connection.dialect().definer().Complete(connection, *plan.table, origin));
  const auto is_partly_read = [&](const ColumnNames& key) {
    return std::ranges::any_of(key, [&](const std::string& name) {
      return std::ranges::count(plan.columns, name, &SqlColumn::name) == 0;
    });
  };
  if (is_partly_read(origin.primary_key)) origin.primary_key.clear();
  std::erase_if(origin.unique_keys, is_partly_read);
  return Status::OK();
}

// The column that --split-by names, with or without quotes or a table's name before it. Nothing
// for an expression, which Sqoop lets through to the server.
Result<std::optional<size_t>> FindSplitColumn(std::span<const SqlColumn> columns,
                                              std::string_view typed, std::string_view owner) {
  if (const auto index = FindColumn(SchemaOf(columns), typed)) return index;
  const bool quoted = typed.starts_with('"') || typed.starts_with('`');
  if (typed.find_first_of(quoted ? "(+*/%|:" : "(+*/%|:- ") != std::string_view::npos) {
    return std::nullopt;
  }
  std::string name(typed.substr(typed.rfind('.') + 1));
  std::erase_if(name, [](char c) { return c == '`' || c == '"'; });
  return At("--split-by", ColumnIndex(columns, name, owner));
}

struct Bounds {
  std::string inside;   // A condition.
  std::string outside;  // Its opposite.
  std::string words;    // "from 1 to 5"
};

// Runs a --boundary-query. `key` is SQL.
Result<Bounds> FindBounds(Connection& connection, const ReadSpec& spec, const std::string& key,
                          Summary& summary) {
  const Dialect& dialect = connection.dialect();
  ARROW_ASSIGN_OR_RAISE(const UserSql query, UserSql::Parse(spec.boundary_query, dialect.lexis()));
  summary.Note(fmt::format("{}{}", kBoundsNote, query.Text()));
  ARROW_ASSIGN_OR_RAISE(const auto columns, connection.DescribeQuery(query.Text()));
  ARROW_ASSIGN_OR_RAISE(const Rows rows, connection.Query(query.Text()));
  if (rows.empty() || columns.size() < 2) {
    return Error("it must give a row with the lowest and the highest key");
  }
  const Cell& lowest = rows[0][0];
  const Cell& highest = rows[0][1];
  // What MIN and MAX give for no keys. Sqoop then reads the rows that have none.
  if (!lowest && !highest) return Bounds{key + " IS NULL", key + " IS NOT NULL", "NULL"};
  if (!lowest || !highest) return Error("it gave NULL for one of the two bounds");
  const std::string low = dialect.Literal(columns[0], *lowest);
  const std::string high = dialect.Literal(columns[1], *highest);
  if (spec.keeps_null_keys) {
    return Bounds{fmt::format("({0} >= {1} AND {0} <= {2} OR {0} IS NULL)", key, low, high),
                  fmt::format("({0} < {1} OR {0} > {2})", key, low, high),
                  fmt::format("NULL or from {} to {}", low, high)};
  }
  return Bounds{fmt::format("{0} >= {1} AND {0} <= {2}", key, low, high),
                fmt::format("({0} < {1} OR {0} > {2} OR {0} IS NULL)", key, low, high),
                fmt::format("from {} to {}", low, high)};
}

Result<std::string> SplitExpression(const std::string& typed, const Dialect& dialect) {
  ARROW_ASSIGN_OR_RAISE(const UserSql expression, ParseFlag("--split-by", typed, dialect));
  return "(" + expression.Text() + ")";
}

Status PlanQuery(const QueryInput& input, const ReadSpec& spec, int readers, Summary& summary,
                 ReadPlan& plan) {
  Connection& connection = *plan.connections[0];
  ARROW_ASSIGN_OR_RAISE(const UserSql query, ParseFlag("--query", input.sql, connection.dialect()));
  ARROW_RETURN_NOT_OK(connection.BeginRead());

  std::string sql = query.Text();
  if (!spec.boundary_query.empty()) {
    if (spec.split_by.empty() || !query.has_placeholder()) {
      return Error("--boundary-query needs a --split-by, and $CONDITIONS in the query");
    }
    ARROW_ASSIGN_OR_RAISE(const auto key, SplitExpression(spec.split_by, connection.dialect()));
    ARROW_ASSIGN_OR_RAISE(const Bounds bounds,
                          At("--boundary-query", FindBounds(connection, spec, key, summary)));
    sql = query.Text(bounds.inside);
    // Finding out whether there are any would run the query again.
    summary.Note(fmt::format("Any rows whose {} is not {} were left out, as --boundary-query says.",
                             spec.split_by, bounds.words));
  }

  ARROW_ASSIGN_OR_RAISE(plan.columns, connection.DescribeQuery(sql));
  if (plan.columns.empty()) return Error("--query: it gives no columns; it must be a SELECT");
  if (readers > 1 && !spec.split_by.empty() && spec.boundary_query.empty()) {
    ARROW_RETURN_NOT_OK(FindSplitColumn(plan.columns, spec.split_by, "the query"));
  }
  ARROW_RETURN_NOT_OK(MarkAsText(plan.columns, spec.columns_as_text, "the query"));
  if (spec.origin != nullptr) ARROW_RETURN_NOT_OK(DescribeOrigin(plan, *spec.origin));
  for (SqlColumn& column : plan.columns) {
    if (spec.faithful) connection.dialect().definer().ReadFaithfully(column, /*is_of_table=*/false);
  }
  plan.select = connection.ReadQuery(sql, plan.columns);
  // Only Sqoop's users ask for a query to be divided.
  if (readers > 1 && !spec.faithful) {
    summary.Note("The query was read on one connection, as pieces of it could give other rows.");
  }
  return Status::OK();
}

// The primary key is preferred to --split-by: it has an index, and few repeated values.
SplitKey ChooseSplitKey(const Table& table, std::optional<size_t> split_by) {
  SplitKey key{.indexed = true};
  for (const size_t index : table.primary_key) {
    if (!table.columns[index].comparable) break;
    key.columns.push_back(table.columns[index]);
  }
  if (key.columns.empty() && split_by && table.columns[*split_by].comparable) {
    return {.columns = {table.columns[*split_by]}};
  }
  return key;
}

// The condition that a --boundary-query adds to `filter`.
Result<std::string> BoundTable(Connection& connection, const Table& table, const ReadSpec& spec,
                               std::optional<size_t> split_by, const std::string& filter,
                               Summary& summary) {
  const Dialect& dialect = connection.dialect();
  if (spec.split_by.empty()) {
    if (table.primary_key.empty()) {
      return Error("table {} has no primary key to bound; add --split-by", table.name);
    }
    split_by = table.primary_key[0];
  }
  const std::string& name = split_by ? table.columns[*split_by].name : spec.split_by;
  std::string key = dialect.Quote(name);
  if (!split_by) {
    ARROW_ASSIGN_OR_RAISE(key, SplitExpression(name, dialect));
  }
  ARROW_ASSIGN_OR_RAISE(const Bounds bounds, FindBounds(connection, spec, key, summary));
  ARROW_ASSIGN_OR_RAISE(const Rows outside,
                        connection.Query(fmt::format("SELECT 1 FROM {} WHERE {} {}", table.sql,
                                                     AllOf(std::array{filter, bounds.outside}),
                                                     dialect.OneRowAfter(0))));
  if (!outside.empty()) {
    summary.Note(fmt::format(
        "Table {} has rows whose {} is not {}; they were left out, as --boundary-query says.",
        table.name, name, bounds.words));
  }
  return bounds.inside;
}

Status PlanColumns(const Table& table, const TableInput& input, const ReadSpec& spec,
                   ReadPlan& plan) {
  ARROW_ASSIGN_OR_RAISE(std::vector<size_t> indexes, ColumnIndexes(table, input.columns));
  if (input.dump) std::ranges::sort(indexes);
  plan.columns = Pick(table.columns, indexes);
  ARROW_RETURN_NOT_OK(MarkAsText(plan.columns, spec.columns_as_text, "what is read"));
  for (const size_t index : table.primary_key) {
    const auto found = std::ranges::find(indexes, index);
    if (found == indexes.end()) {
      plan.naming_columns.clear();
      break;
    }
    plan.naming_columns.push_back(found - indexes.begin());
  }
  if (spec.origin != nullptr) ARROW_RETURN_NOT_OK(DescribeOrigin(plan, *spec.origin));
  std::vector<std::string> expressions;
  expressions.reserve(plan.columns.size());
  const Connection& connection = *plan.connections[0];
  for (SqlColumn& column : plan.columns) {
    std::optional<std::string> expression;
    if (input.dump) expression = connection.DumpExpression(column, *input.dump);
    if (spec.faithful)
      expression = connection.dialect().definer().ReadFaithfully(column, /*is_of_table=*/true);
    expressions.push_back(expression ? *expression : connection.ReadExpression(column));
  }
  plan.select = fmt::format("SELECT {} FROM {}", fmt::join(expressions, ", "), table.sql);
  return Status::OK();
}

void PlanSplitLimit(int64_t width, const ReadSpec& spec, std::optional<size_t> split_by,
                    Summary& summary, ReadPlan& plan) {
  const Table& table = *plan.table;
  if (spec.split_by.empty() && !table.primary_key.empty()) split_by = table.primary_key[0];
  if (plan.divisible && split_by && table.columns[*split_by].comparable) {
    plan.split_limit = SplitLimit{table.columns[*split_by], width};
  } else {
    summary.Note(fmt::format(
        "--split-limit added no files, as table {} cannot be divided by that key.", table.name));
  }
}

Status PlanTable(const TableInput& input, const ReadSpec& spec, Readers wanted, Summary& summary,
                 ReadPlan& plan) {
  // Even one reader then takes several splits, so the snapshot must be one that can be divided.
  int readers = std::max(wanted.count, input.split_limit > 0 || wanted.for_resuming ? 2 : 1);
  Connection& connection = *plan.connections[0];
  // As in Sqoop, a --split-by that has nothing to do is not looked at.
  const auto find_split_by = [&](const Table& table) -> Result<std::optional<size_t>> {
    if (spec.split_by.empty() || (readers == 1 && spec.boundary_query.empty())) return std::nullopt;
    return FindSplitColumn(table.columns, spec.split_by, "table " + table.name);
  };
  if (!Trim(input.where).empty()) {
    ARROW_ASSIGN_OR_RAISE(const UserSql where,
                          ParseFlag("--where", input.where, connection.dialect()));
    plan.filter = "(" + where.Text() + ")";
  }

  ARROW_ASSIGN_OR_RAISE(const FoundTable found, FindTable(connection, input.table));
  ARROW_ASSIGN_OR_RAISE(std::optional<size_t> split_by, find_split_by(found.table));
  plan.one_split = spec.one_split_without_key && found.table.primary_key.empty();
  if (plan.one_split) readers = 1;
  const bool divisible =
      found.table.has_physical_ranges || !ChooseSplitKey(found.table, split_by).columns.empty();
  ARROW_ASSIGN_OR_RAISE(SharedSnapshot snapshot,
                        connection.BeginSnapshot(found.table, divisible ? readers - 1 : 0));
  if (readers > 1 && wanted.count > 1 && snapshot.others.empty() &&
      !(divisible && snapshot.why_alone.empty())) {
    summary.Note(fmt::format(
        "Table {} was read on one connection: {}.", found.table.name,
        divisible ? snapshot.why_alone : "it has no primary key or --split-by that can divide it"));
  }
  plan.divisible = !snapshot.others.empty() || snapshot.divisible_alone ||
                   (wanted.for_resuming && snapshot.divisible_at_a_cost);
  plan.survives = snapshot.survives;
  plan.rejoin = std::move(snapshot.rejoin);
  std::ranges::move(snapshot.others, std::back_inserter(plan.connections));
  if (!snapshot.condition.empty()) {
    plan.filter = AllOf(std::array{plan.filter, "(" + snapshot.condition + ")"});
  }

  // It may have changed before the snapshot began, and cannot any more.
  ARROW_ASSIGN_OR_RAISE(plan.table, connection.DescribeTable(found.name));
  if (!plan.table)
    return Error("table {} was dropped as it was about to be read", found.table.name);
  ARROW_ASSIGN_OR_RAISE(split_by, find_split_by(*plan.table));
  plan.split_key = ChooseSplitKey(*plan.table, split_by);
  plan.by_storage =
      plan.table->has_physical_ranges && (!wanted.for_resuming || plan.split_key.columns.empty());
  if (!spec.boundary_query.empty()) {
    ARROW_ASSIGN_OR_RAISE(const std::string inside,
                          At("--boundary-query", BoundTable(connection, *plan.table, spec, split_by,
                                                            plan.filter, summary)));
    plan.filter = AllOf(std::array{plan.filter, inside});
  }
  if (input.split_limit > 0) PlanSplitLimit(input.split_limit, spec, split_by, summary, plan);
  return PlanColumns(*plan.table, input, spec, plan);
}

}  // namespace

Result<ReadPlan> PlanRead(std::unique_ptr<Connection> connection, const ReadSpec& spec,
                          Readers readers, Summary& summary) {
  ReadPlan plan;
  plan.connections.push_back(std::move(connection));
  if (const auto* table = std::get_if<TableInput>(&spec.input)) {
    ARROW_RETURN_NOT_OK(PlanTable(*table, spec, readers, summary, plan));
  } else {
    ARROW_RETURN_NOT_OK(
        PlanQuery(std::get<QueryInput>(spec.input), spec, readers.count, summary, plan));
  }
  return plan;
}

}  // namespace ladle

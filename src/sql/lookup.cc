#include "sql/lookup.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "base/strings.h"
#include "sql/key_ranges.h"
#include "values/numbers.h"

namespace ladle {
namespace {

std::string Suggestion(std::string_view typed, std::span<const std::string> names) {
  const std::optional<std::string> nearest = Nearest(typed, names);
  return nearest ? fmt::format("; did you mean {}?", Shown(*nearest)) : "";
}

std::vector<TableName> Readings(const TableName& typed) {
  std::vector<TableName> readings{typed};
  const size_t dot = typed.name.find('.');
  if (typed.schema.empty() && dot != std::string::npos && dot > 0) {
    readings.push_back({typed.name.substr(0, dot), typed.name.substr(dot + 1)});
  }
  return readings;
}

// A schema that does not exist has none.
std::vector<std::string> NamesIn(Connection& connection, const std::string& schema) {
  return connection.ListTables(schema).ValueOr(std::vector<std::string>());
}

}  // namespace

TableName WithSchema(const TableName& typed) { return Readings(typed).back(); }

Result<std::optional<FoundTable>> FindTableIfAny(Connection& connection, const TableName& typed) {
  const std::vector<TableName> readings = Readings(typed);
  for (const TableName& name : readings) {
    ARROW_ASSIGN_OR_RAISE(std::optional<Table> table, connection.DescribeTable(name));
    if (table) return FoundTable{name, *std::move(table)};
  }

  TableName name = readings.back();
  const std::vector<std::string> names = NamesIn(connection, name.schema);
  const auto alike = [&](const std::string& other) { return EqualsIgnoringCase(other, name.name); };
  if (std::ranges::count_if(names, alike) == 1) {
    name.name = *std::ranges::find_if(names, alike);
    ARROW_ASSIGN_OR_RAISE(std::optional<Table> table, connection.DescribeTable(name));
    if (table) return FoundTable{name, *std::move(table)};
  }
  return std::nullopt;
}

Result<FoundTable> FindTable(Connection& connection, const TableName& typed) {
  ARROW_ASSIGN_OR_RAISE(std::optional<FoundTable> found, FindTableIfAny(connection, typed));
  if (found) return *std::move(found);
  const TableName name = WithSchema(typed);
  const std::string suggestion = Suggestion(name.name, NamesIn(connection, name.schema));
  return Error(
      "there is no table {}{}{}", Shown(typed.name),
      typed.schema.empty() ? "" : " in schema " + Shown(typed.schema),
      suggestion.empty() ? "; list-tables shows those that this user can see" : suggestion);
}

Result<Table> FindProcedure(Connection& connection, const TableName& typed,
                            std::span<const std::string> columns) {
  std::vector<TableName> readings = Readings(typed);
  readings.push_back({ToLower(readings.back().schema), ToLower(readings.back().name)});
  for (const TableName& name : readings) {
    ARROW_ASSIGN_OR_RAISE(std::optional<Table> procedure, connection.DescribeProcedure(name));
    if (!procedure || procedure->columns.empty()) continue;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (FindColumn(SchemaOf(procedure->columns), columns[i]) == i) continue;
      return Error(
          "--columns: parameter {} of {} is not {}; fields are passed in order, so name the "
          "parameters in theirs",
          i + 1, procedure->name, Shown(columns[i]));
    }
    return *std::move(procedure);
  }
  return Error("there is no procedure {} that has parameters and that this user can see",
               Shown(typed.name));
}

Result<int64_t> CountRows(Connection& connection, const Table& table, const std::string& filter) {
  ARROW_ASSIGN_OR_RAISE(const Rows count,
                        connection.Query("SELECT COUNT(*) FROM " + table.sql + Where(filter)));
  return ParseInteger(count.at(0).at(0).value_or("")).value_or(0);
}

Result<size_t> ColumnIndex(std::span<const SqlColumn> columns, std::string_view name,
                           std::string_view owner) {
  if (const std::optional<size_t> index = FindColumn(SchemaOf(columns), name)) return *index;
  std::vector<std::string> names;
  for (const SqlColumn& column : columns) names.push_back(column.name);
  return Error("{} has no column {}{}", owner, Shown(name), Suggestion(name, names));
}

Result<std::vector<size_t>> ColumnIndexes(const Table& table, std::span<const std::string> names) {
  std::vector<size_t> indexes(names.empty() ? table.columns.size() : 0);
  std::iota(indexes.begin(), indexes.end(), 0);
  for (const std::string& name : names) {
    ARROW_ASSIGN_OR_RAISE(const size_t index,
                          ColumnIndex(table.columns, name, "table " + table.name));
    if (std::ranges::count(indexes, index) > 0) {
      return Error("column {} is named twice", Shown(name));
    }
    indexes.push_back(index);
  }
  if (indexes.empty()) return Error("table {} has no columns that this user can see", table.name);
  return indexes;
}

std::vector<SqlColumn> Pick(std::span<const SqlColumn> columns, std::span<const size_t> indexes) {
  std::vector<SqlColumn> picked;
  for (const size_t index : indexes) picked.push_back(columns[index]);
  return picked;
}

}  // namespace ladle

#include "tests/hive/analysis/shop.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/functions/printing.h"
#include "hive/syntax/parser.h"
#include "tests/support/status.h"

namespace ladle::hive {
namespace {

Column ColumnOf(std::string name, std::string_view type) {
  return {.name = std::move(name), .type = Must(ParseType(type))};
}

}  // namespace

Shop::Shop() : functions_(session_, TimeZone::Utc()) {
  Must(session_.Execute(R"(
    CREATE TABLE sales AS FROM (VALUES (1, 10, 'a', 1), (2, NULL, 'a', 2), (1, 30, 'b', 1),
                                       (3, 10, 'c', NULL)) v(id, n, key0, key1))"));
  Must(session_.Execute(R"(
    CREATE TABLE visits AS FROM (VALUES (1, 10, 'a', 1), (2, 20, 'b', 1), (4, NULL, 'b', 2))
                                v(id, n, key0, key1))"));
  Must(session_.Execute(R"(
    CREATE TABLE items AS FROM (VALUES (1, 'pen', ['x', 'y'], {'x': 1}), (2, 'ink', [], NULL))
                               v(id, name, tags, size))"));
}

void Shop::AddView(const std::string& name, const std::vector<std::string>& columns,
                   const std::string& query) {
  const size_t dot = name.find('.');
  TableShape view{.database = dot == name.npos ? "default" : name.substr(0, dot),
                  .name = name.substr(dot + 1),
                  .view = std::get<SelectRows>(Must(Parse(query))).query};
  for (const std::string& column : columns) view.columns.push_back({.name = column});
  views_[view.database + "." + view.name] = view;
}

Result<TableShape> Shop::Find(const TableName& name) {
  const auto view =
      views_.find((name.database.empty() ? "default" : name.database) + "." + name.table);
  if (view != views_.end()) return view->second;
  if (name.table == "items") {
    return TableShape{
        .name = name.table,
        .columns = {ColumnOf("id", "int"), ColumnOf("name", "string"),
                    ColumnOf("tags", "array<string>"), ColumnOf("size", "struct<x:int>")}};
  }
  if (name.table != "sales" && name.table != "visits") return Error("no table {}", name.table);
  return TableShape{.name = name.table,
                    .columns = {ColumnOf("id", "int"), ColumnOf("n", "int")},
                    .partition_keys = {ColumnOf("day", "string"), ColumnOf("hour", "int")}};
}

Result<std::string> Shop::Scan(const TableShape& table, const std::string& condition) {
  const std::string where = prunes_ && !condition.empty() ? " WHERE " + condition : "";
  return scans_.emplace_back(table.name, "SELECT * FROM " + table.name + where).second;
}

Result<AnalysedQuery> Shop::Analyse(const std::string& hiveql) {
  scans_.clear();
  ARROW_ASSIGN_OR_RAISE(const Statement statement, Parse(hiveql));
  const auto* insert = std::get_if<Insert>(&statement);
  const QueryPtr& query =
      insert ? insert->branches[0].query : std::get<SelectRows>(statement).query;
  return hive::Analyse(*query, *this, functions_);
}

std::vector<std::string> Shop::Run(const std::string& sql, const Schema& schema) {
  const auto reader = Must(session_.Query(sql, schema));
  std::string text;
  while (const Batch batch = Must(reader->Next())) PrintRows(schema, *batch, text);
  const auto lines = SplitOn(text, '\n');
  return {lines.begin(), lines.end() - 1};
}

std::vector<std::string> Shop::Rows(const std::string& hiveql) {
  const AnalysedQuery query = Must(Analyse(hiveql));
  auto rows = Run(query.sql, query.columns);
  std::ranges::sort(rows);
  return rows;
}

std::string Shop::Partitions(const std::string& hiveql) {
  Must(Analyse(hiveql));
  std::vector<std::string> scans;
  for (const auto& [table, sql] : scans_) {
    if (table == "items") continue;
    const auto names = Run(fmt::format("SELECT concat(' ', key0, key1) FROM ({})", sql),
                           {ColumnOf("name", "string")});
    scans.push_back(table + fmt::to_string(fmt::join(names, "")));
  }
  return fmt::to_string(fmt::join(scans, "; "));
}

std::string Shop::Plan(const std::string& hiveql) {
  const auto lines = Run("EXPLAIN (FORMAT json) " + Must(Analyse(hiveql)).sql,
                         {ColumnOf("key", "string"), ColumnOf("plan", "string")});
  std::string plan;
  for (const std::string& line : lines) plan += Trim(line);
  return plan;
}

}  // namespace ladle::hive

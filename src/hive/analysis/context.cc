#include "hive/analysis/context.h"

#include <algorithm>

#include <fmt/ranges.h>

namespace ladle::hive::analysis {
namespace {

constexpr int kMaxParts = 10000;
constexpr int kMaxLayers = 18;
constexpr size_t kMaxSqlMegabytes = 64;

}  // namespace

Expression Layer::Add(const Expression& value) {
  const auto known = columns_by_sql_.find(value.sql);
  if (known != columns_by_sql_.end() && known->second.type == value.type && !value.is_random) {
    return known->second;
  }
  return AddAnew(value);
}

Expression Layer::AddAnew(const Expression& value) {
  Expression column = context_.NewColumn(value.type);
  items_.push_back(fmt::format("{} AS {}", value.sql, column.sql));
  columns_by_sql_.emplace(value.sql, column);
  return column;
}

std::string Layer::Extend(std::string from_sql) const {
  if (items_.empty()) return from_sql;
  return fmt::format("(SELECT *, {} FROM {})", fmt::join(items_, ", "), from_sql);
}

std::string SelectSql(const std::vector<std::string>& items, std::string_view from_sql,
                      std::string_view clauses) {
  return fmt::format("(SELECT {} FROM {}{})", fmt::join(items, ", "), from_sql, clauses);
}

std::vector<std::string> SqlOf(const Columns& columns) {
  std::vector<std::string> sql;
  sql.reserve(columns.size());
  for (const ScopeColumn& column : columns) sql.push_back(column.value.sql);
  return sql;
}

Status CountPart(Context& context, Position at) {
  if (++context.part_count <= kMaxParts) return Status::OK();
  return ErrorAt(at, ErrorCode::kOther,
                 fmt::format("the statement has more than {} queries and tables, counting those of "
                             "WITH and views each time they are used; store a step in a table",
                             kMaxParts));
}

Status AddLayers(Context& context, Position at, int count, int beside) {
  context.layers = std::max(context.layers + count, beside);
  if (context.layers <= kMaxLayers) return Status::OK();
  return ErrorAt(at, ErrorCode::kOther,
                 fmt::format("more than {} groupings and subqueries build on each other; "
                             "store a step in a table",
                             kMaxLayers));
}

Status CheckSize(Position at, std::string_view sql) {
  if (sql.size() <= kMaxSqlMegabytes << 20) return Status::OK();
  return ErrorAt(
      at, ErrorCode::kOther,
      fmt::format("the statement expands to more than {} MB; divide it", kMaxSqlMegabytes));
}

}  // namespace ladle::hive::analysis

#include "hive/analysis/ordering.h"

#include <charconv>

#include <fmt/ranges.h>

namespace ladle::hive::analysis {
namespace {

// Hive takes any other number for a constant, even one past the last column.
const ScopeColumn* ColumnAtPosition(const Node& node, std::span<const ScopeColumn> columns) {
  const size_t position = PositionOf(node).value_or(0);
  return position >= 1 && position <= columns.size() ? &columns[position - 1] : nullptr;
}

}  // namespace

std::optional<size_t> PositionOf(const Node& node) {
  if (node.form != Node::Form::kNumber) return std::nullopt;
  size_t position = 0;
  const char* end = node.text.data() + node.text.size();
  const bool is_whole = std::from_chars(node.text.data(), end, position).ptr == end;
  return is_whole ? std::optional(position) : std::nullopt;
}

bool Sorts(const Query& query, Role role) {
  return !query.order_by.empty() && (!query.total_order || role == Role::kOutermost || query.limit);
}

Result<std::string> OrderAndLimitSql(Context& context, const Query& query, Role role,
                                     const Place& place) {
  // The rows are those of a job with one reducer: DISTRIBUTE BY moves none, and SORT BY sorts all.
  for (const Node& key : query.distribute_by) ARROW_RETURN_NOT_OK(Bind(context, key, place));
  std::vector<std::string> terms;
  for (const SortTerm& term : query.order_by) {
    const ScopeColumn* column = query.total_order && context.settings.order_by_positions
                                    ? ColumnAtPosition(term.value, place.aliases)
                                    : nullptr;
    ARROW_ASSIGN_OR_RAISE(const Expression value,
                          column ? column->value : Bind(context, term.value, place));
    if (value.is_constant) continue;
    ARROW_ASSIGN_OR_RAISE(terms.emplace_back(), SortSql(context, term, value));
  }
  if (!Sorts(query, role)) terms.clear();
  std::string sql;
  if (!terms.empty()) sql += fmt::format(" ORDER BY {}", fmt::join(terms, ", "));
  if (query.limit) sql += fmt::format(" LIMIT {} OFFSET {}", *query.limit, query.offset);
  return sql;
}

}  // namespace ladle::hive::analysis

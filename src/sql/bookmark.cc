#include "sql/bookmark.h"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

namespace ladle {
namespace {

bool IsInPrimaryKey(const Table& table, const SqlColumn& column) {
  return std::ranges::any_of(
      table.primary_key, [&](size_t index) { return table.columns[index].name == column.name; });
}

}  // namespace

Bookmark MarkOf(const ReadPlan& plan) {
  if (!plan.table) return {"a query is read in one piece; import a table or a view, with --where"};
  const Table& table = *plan.table;
  const std::vector<SqlColumn> key =
      plan.split_limit ? std::vector{plan.split_limit->key} : plan.split_key.columns;
  if (key.empty() || plan.one_split) {
    return {
        fmt::format("table {} has no key to divide it by; give it a primary key, or name a "
                    "column that never changes with --split-by",
                    table.name)};
  }
  if (!plan.divisible) return {fmt::format("table {} must be read in one piece", table.name)};
  if (plan.by_storage && !plan.split_limit)
    return {"rows do not stay where they are stored; start the job with --resume"};

  const std::string names =
      fmt::to_string(fmt::join(key | std::views::transform(&SqlColumn::name), ", "));
  const bool is_primary =
      std::ranges::all_of(key, [&](const SqlColumn& one) { return IsInPrimaryKey(table, one); });
  if (!is_primary && !table.primary_key.empty()) {
    return {
        fmt::format("a row of table {} whose {} changes would come twice or never; divide it by "
                    "its primary key",
                    table.name, names)};
  }
  Bookmark mark = {.caveat = fmt::format("Each value of {} was taken at one of them", names)};
  mark.caveat += is_primary ? "."
                            : "; it is no primary key, so a row in which it has changed may be "
                              "there twice, or not at all.";
  // The ranges are SQL, which another type or collation would give another meaning.
  mark.input = fmt::format("the key of table {}\t{}", table.name, names);
  for (const SqlColumn& column : key)
    mark.input += fmt::format(" {} {}", TypeName(column), column.collate_clause);
  mark.input += '\n';
  return mark;
}

}  // namespace ladle

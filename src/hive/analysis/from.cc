#include "hive/analysis/from.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/analysis/expressions.h"
#include "hive/analysis/lateral_views.h"
#include "hive/analysis/named_tables.h"
#include "hive/analysis/pruning.h"
#include "hive/analysis/queries.h"

namespace ladle::hive::analysis {
namespace {

// More would keep DuckDB planning for minutes.
constexpr int kMaxInnerJoins = 64;

Result<Relation> AnalyseSource(Context& context, const FromItem& item, const Scope& outer) {
  if (const auto* joins = std::get_if<From>(&item.source)) {
    ARROW_ASSIGN_OR_RAISE(Relation rows, AnalyseFrom(context, *joins, outer));
    rows.sql = SelectSql({"*"}, rows.sql);
    return rows;
  }
  const auto* name = std::get_if<TableName>(&item.source);
  ARROW_ASSIGN_OR_RAISE(Relation rows,
                        name ? AnalyseNamedTable(context, item, outer)
                             : AnalyseQuery(context, *std::get<QueryPtr>(item.source), outer));
  for (ScopeColumn& column : rows.columns) {
    column.qualifier = name && item.alias.empty() ? name->table : item.alias;
  }
  if (!item.columns.empty() && item.columns.size() != rows.columns.size()) {
    return ErrorAt(item.at, ErrorCode::kOther,
                   fmt::format("the rows have {} values each, but {} names follow them",
                               rows.columns.size(), item.columns.size()));
  }
  for (size_t i = 0; i < item.columns.size(); ++i) rows.columns[i].name = item.columns[i];
  return rows;
}

// The first `left_count` of `columns` are the left side's.
Status PruneForJoin(Context& context, JoinKind join, const Node& on, size_t left_count,
                    Columns& columns) {
  if (join == JoinKind::kInner || join == JoinKind::kLeftSemi) {
    ShareOrigins(on, columns, columns);
    return Prune(context, on, columns);
  }
  if (join == JoinKind::kFull) return Status::OK();
  // The rows of this side are all kept, whatever ON says of them.
  const auto kept_side = [&](std::span<ScopeColumn> all) {
    return join == JoinKind::kLeft ? all.first(left_count) : all.subspan(left_count);
  };
  Columns filtered = columns;
  ForgetOrigins(kept_side(filtered));
  ShareOrigins(on, columns, kept_side(columns));
  return Prune(context, on, filtered);
}

std::string_view JoinSql(JoinKind kind) {
  switch (kind) {
    case JoinKind::kLeft:
      return "LEFT JOIN";
    case JoinKind::kRight:
      return "RIGHT JOIN";
    case JoinKind::kFull:
      return "FULL JOIN";
    case JoinKind::kLeftSemi:
      return "SEMI JOIN";
    case JoinKind::kInner:
      break;
  }
  return "JOIN";
}

// A column that USING names, by its place in each side.
struct SharedColumn {
  size_t left = 0;
  size_t right = 0;
};

Result<size_t> FindShared(const Node& name, std::span<const ScopeColumn> side) {
  ARROW_ASSIGN_OR_RAISE(const ScopeColumn* column, FindColumn(name, {.columns = side}));
  if (column && column->naming != Naming::kNoStar) return column - side.data();
  return UnknownColumn(name, {.columns = side});
}

// The equalities that USING stands for.
Result<std::string> BindUsing(Context& context, const FromItem& item, size_t left_count,
                              std::span<ScopeColumn> columns, std::vector<SharedColumn>& shared) {
  std::vector<std::string> tests;
  for (const Node& name : item.using_columns) {
    ARROW_ASSIGN_OR_RAISE(const size_t left, FindShared(name, columns.first(left_count)));
    ARROW_ASSIGN_OR_RAISE(size_t right, FindShared(name, columns.subspan(left_count)));
    right += left_count;
    if (std::ranges::count(shared, left, &SharedColumn::left) > 0) continue;
    shared.push_back({left, right});
    Columns sides = {columns[left], columns[right]};
    Node equal{.form = Node::Form::kCall, .at = name.at, .text = "="};
    for (ScopeColumn& side : sides) {
      side.name = side.value.sql;
      equal.operands.push_back({.form = Node::Form::kName, .at = name.at, .text = side.name});
    }
    ARROW_ASSIGN_OR_RAISE(tests.emplace_back(),
                          BindCondition(context, equal, {.scope = {.columns = sides}}));
    ARROW_RETURN_NOT_OK(PruneForJoin(context, item.join, equal, 1, sides));
    columns[left].origins = sides[0].origins;
    columns[right].origins = sides[1].origins;
  }
  return fmt::to_string(fmt::join(tests, " AND "));
}

// * gives each shared column once, before all others.
Status MergeShared(Context& context, const FromItem& item, std::span<const SharedColumn> shared,
                   Relation& rows) {
  Layer either(context);
  Columns merged;
  for (const auto& [left, right] : shared) {
    ScopeColumn& column =
        merged.emplace_back(rows.columns[item.join == JoinKind::kRight ? right : left]);
    column.naming = Naming::kMerged;
    if (item.join == JoinKind::kFull) {
      ARROW_ASSIGN_OR_RAISE(
          const Expression value,
          Located(item.at,
                  context.functions.Call("coalesce", {column.value, rows.columns[right].value})));
      column.value = either.Add(value);
      column.qualifier.clear();
      column.origins.clear();
    }
    for (ScopeColumn* side : {&rows.columns[left], &rows.columns[right]}) {
      // What an earlier USING merged has no other name to keep.
      if (side->naming == Naming::kMerged) side->name.clear();
      side->naming = Naming::kQualified;
    }
    if (item.join == JoinKind::kFull) rows.columns[left].naming = Naming::kQualifiedStar;
  }
  std::erase_if(rows.columns, [](const ScopeColumn& column) { return column.name.empty(); });
  rows.columns.insert(rows.columns.begin(), merged.begin(), merged.end());
  rows.sql = either.Extend(std::move(rows.sql));
  return Status::OK();
}

Status Join(Context& context, const FromItem& item, Relation right, const Scope& outer,
            Relation& rows) {
  const size_t left_count = rows.columns.size();
  ARROW_RETURN_NOT_OK(AppendColumns(item.at, std::move(right.columns), rows.columns));
  std::string condition = "TRUE";
  std::vector<SharedColumn> shared;
  if (item.on) {
    const Scope scope{.columns = rows.columns, .outer = &outer};
    ARROW_ASSIGN_OR_RAISE(condition,
                          BindCondition(context, *item.on, {.scope = scope, .clause = "ON"}));
    ARROW_RETURN_NOT_OK(PruneForJoin(context, item.join, *item.on, left_count, rows.columns));
  } else if (!item.using_columns.empty()) {
    ARROW_ASSIGN_OR_RAISE(condition, BindUsing(context, item, left_count, rows.columns, shared));
  }
  const std::span columns(rows.columns);
  const bool is_full = item.join == JoinKind::kFull;
  if (is_full || item.join == JoinKind::kRight) MarkPadded(columns.first(left_count));
  if (is_full || item.join == JoinKind::kLeft) MarkPadded(columns.subspan(left_count));
  rows.is_sorted = false;
  rows.sql += fmt::format(" {} {} ON {}", JoinSql(item.join), right.sql, condition);
  if (item.join == JoinKind::kLeftSemi) {
    rows.columns.resize(left_count);
  } else if (!shared.empty()) {
    ARROW_RETURN_NOT_OK(MergeShared(context, item, shared, rows));
  }
  return CheckSize(item.at, rows.sql);
}

}  // namespace

Status AppendColumns(Position at, Columns added, Columns& columns) {
  std::set<std::string_view> aliases;
  for (const ScopeColumn& column : columns) aliases.insert(column.qualifier);
  for (const ScopeColumn& column : added) {
    if (column.qualifier.empty() || !aliases.contains(column.qualifier)) continue;
    return ErrorAt(at, ErrorCode::kAmbiguousAlias,
                   fmt::format("FROM has two tables called {}; give one another alias",
                               Shown(column.qualifier)));
  }
  std::ranges::move(added, std::back_inserter(columns));
  return Status::OK();
}

Result<Relation> AnalyseFrom(Context& context, const From& from, const Scope& outer) {
  if (std::ranges::count(from, JoinKind::kInner, &FromItem::join) > kMaxInnerJoins) {
    return ErrorAt(
        from.front().at, ErrorCode::kOther,
        fmt::format("FROM has inner joins of more than {} tables; store a step in a table",
                    kMaxInnerJoins));
  }
  Relation joined{.sql = "(SELECT NULL)"};
  for (const FromItem& item : from) {
    ARROW_RETURN_NOT_OK(CountPart(context, item.at));
    ARROW_ASSIGN_OR_RAISE(Relation rows, AnalyseSource(context, item, outer));
    for (const LateralView& view : item.lateral_views) {
      ARROW_RETURN_NOT_OK(AddLateralView(context, view, outer, rows));
    }
    if (&item == &from.front()) {
      joined = std::move(rows);
    } else {
      ARROW_RETURN_NOT_OK(Join(context, item, std::move(rows), outer, joined));
    }
  }
  return joined;
}

}  // namespace ladle::hive::analysis

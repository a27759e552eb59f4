#include "hive/analysis/from.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/strings.h"
#include "hive/analysis/expressions.h"
#include "hive/analysis/pruning.h"
#include "hive/analysis/queries.h"
#include "hive/catalog/access.h"

namespace ladle::hive::analysis {
namespace {

// More would keep DuckDB planning for minutes.
constexpr int kMaxInnerJoins = 64;

// Hive has accepted the view, so whatever is wrong with it here is beyond Ladle.
Result<Relation> AnalyseView(Context& context, const TableName& name, const TableShape& view) {
  const auto beyond = [&](std::string_view cause) {
    return Located<Relation>(
        name.at, LeaveToServer(fmt::format("the view {}.{} cannot be expanded ({})", view.database,
                                           view.name, cause)));
  };
  Result<Relation> rows = AnalyseQuery(context, *view.view, {});
  if (NeedsServer(rows.status())) return Located(name.at, std::move(rows));
  if (!rows.ok()) return beyond(rows.status().message());
  Schema declared = view.columns;
  declared.insert(declared.end(), view.partition_keys.begin(), view.partition_keys.end());
  if (declared.size() != rows->columns.size()) return beyond("it has other columns than its query");
  for (size_t i = 0; i < declared.size(); ++i) rows->columns[i].name = declared[i].name;
  return rows;
}

Result<Relation> AnalyseStoredTable(Context& context, const TableName& name) {
  ARROW_ASSIGN_OR_RAISE(TableShape table,
                        Located(name.at, context.tables.Find(name), ErrorCode::kNoSuchTable));
  if (table.view) return AnalyseView(context, name, table);
  const size_t scan = context.scans.size();
  Relation rows{.sql = ScanName(scan)};
  for (const Column& column : table.columns) {
    rows.columns.push_back({.name = column.name, .value = context.NewColumn(column.type)});
  }
  for (size_t key = 0; key < table.partition_keys.size(); ++key) {
    const Column& column = table.partition_keys[key];
    rows.columns.push_back({.name = column.name,
                            .value = context.NewColumn(column.type),
                            .origins = {{.scan = scan, .key = key}}});
  }
  context.scans.push_back({.table = std::move(table), .column_names = SqlOf(rows.columns)});
  return rows;
}

// Like Hive, this analyses a WITH query anew for each mention, so each prunes its own partitions.
Result<Relation> AnalyseNamedTable(Context& context, const TableName& name, const Scope& outer) {
  for (const Scope* level = &outer; level && name.database.empty(); level = level->outer) {
    const auto table = std::ranges::find(level->with, name.table, &CommonTable::name);
    if (table == level->with.end() || std::ranges::count(context.open_tables, &*table) > 0)
      continue;
    context.open_tables.push_back(&*table);
    auto rows = AnalyseQuery(context, *table->query, *level);
    context.open_tables.pop_back();
    return rows;
  }
  return AnalyseStoredTable(context, name);
}

Result<Relation> AnalyseSource(Context& context, const FromItem& item, const Scope& outer) {
  if (const auto* joins = std::get_if<From>(&item.source)) {
    ARROW_ASSIGN_OR_RAISE(Relation rows, AnalyseFrom(context, *joins, outer));
    rows.sql = SelectSql({"*"}, rows.sql);
    return rows;
  }
  const auto* name = std::get_if<TableName>(&item.source);
  ARROW_ASSIGN_OR_RAISE(Relation rows,
                        name ? AnalyseNamedTable(context, *name, outer)
                             : AnalyseQuery(context, *std::get<QueryPtr>(item.source), outer));
  for (ScopeColumn& column : rows.columns) {
    column.qualifier = name && item.alias.empty() ? name->table : item.alias;
  }
  return rows;
}

Status Append(Position at, Columns added, Columns& columns) {
  std::set<std::string_view> aliases;
  for (const ScopeColumn& column : columns) aliases.insert(column.qualifier);
  for (const ScopeColumn& column : added) {
    if (!aliases.contains(column.qualifier)) continue;
    return ErrorAt(at, ErrorCode::kAmbiguousAlias,
                   fmt::format("FROM has two tables called {}; give one another alias",
                               Shown(column.qualifier)));
  }
  std::ranges::move(added, std::back_inserter(columns));
  return Status::OK();
}

// The first `left_count` of `columns` are the left side's.
Status PruneForJoin(Context& context, const FromItem& item, size_t left_count, Columns& columns) {
  if (item.join == JoinKind::kInner || item.join == JoinKind::kLeftSemi) {
    ShareOrigins(*item.on, columns, columns);
    return Prune(context, *item.on, columns);
  }
  if (item.join == JoinKind::kFull) return Status::OK();
  // The rows of this side are all kept, whatever ON says of them.
  const auto kept_side = [&](std::span<ScopeColumn> all) {
    return item.join == JoinKind::kLeft ? all.first(left_count) : all.subspan(left_count);
  };
  Columns filtered = columns;
  ForgetOrigins(kept_side(filtered));
  ShareOrigins(*item.on, columns, kept_side(columns));
  return Prune(context, *item.on, filtered);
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

Status Join(Context& context, const FromItem& item, Relation right, const Scope& outer,
            Relation& rows) {
  const size_t left_count = rows.columns.size();
  ARROW_RETURN_NOT_OK(Append(item.at, std::move(right.columns), rows.columns));
  std::string condition = "TRUE";
  if (item.on) {
    const Scope scope{.columns = rows.columns, .outer = &outer};
    ARROW_ASSIGN_OR_RAISE(condition,
                          BindCondition(context, *item.on, {.scope = scope, .clause = "ON"}));
    ARROW_RETURN_NOT_OK(PruneForJoin(context, item, left_count, rows.columns));
  }
  const std::span columns(rows.columns);
  const bool is_full = item.join == JoinKind::kFull;
  if (is_full || item.join == JoinKind::kRight) MarkPadded(columns.first(left_count));
  if (is_full || item.join == JoinKind::kLeft) MarkPadded(columns.subspan(left_count));
  if (item.join == JoinKind::kLeftSemi) rows.columns.resize(left_count);
  rows.is_sorted = false;
  rows.sql += fmt::format(" {} {} ON {}", JoinSql(item.join), right.sql, condition);
  return CheckSize(item.at, rows.sql);
}

Result<Generator> BindGenerator(Context& context, const LateralView& view, const Scope& scope) {
  const Node& call = view.call;
  if (call.form == Node::Form::kCall) {
    ARROW_RETURN_NOT_OK(Located(call.at, KindOfFunction(call.text), ErrorCode::kNoSuchFunction));
  }
  if (!IsCallOfKind(call, FunctionKind::kTable) || call.distinct || call.over) {
    return ErrorAt(call.at, ErrorCode::kOther,
                   "expected a plain call of a table function, such as explode()");
  }
  ARROW_ASSIGN_OR_RAISE(
      auto arguments, BindArguments(context, call, {.scope = scope, .clause = "a table function"}));
  ARROW_ASSIGN_OR_RAISE(
      Generator generator,
      Located(call.at, context.functions.Generate(call.text, std::move(arguments), view.outer),
              ErrorCode::kOther));
  if (!view.columns.empty() && view.columns.size() != generator.columns.size()) {
    return ErrorAt(call.at, ErrorCode::kWrongAliasCount,
                   fmt::format("the number of aliases is {}, but the number of columns that {}() "
                               "makes here is {}",
                               view.columns.size(), call.text, generator.columns.size()));
  }
  return generator;
}

}  // namespace

Status AddLateralView(Context& context, const LateralView& view, const Scope& outer,
                      Relation& rows) {
  ARROW_ASSIGN_OR_RAISE(const Generator generator,
                        BindGenerator(context, view, {.columns = rows.columns, .outer = &outer}));
  // As an item of a select list it streams, and keeps the rows' order; a lateral join would not.
  Layer items(context);
  const Expression item = items.Add({.sql = generator.sql});
  Layer fields(context);
  Columns added;
  for (size_t i = 0; i < generator.columns.size(); ++i) {
    added.push_back({.qualifier = view.alias,
                     .name = view.columns.empty() ? generator.columns[i].name : view.columns[i],
                     .value = fields.Add(generator.ColumnOf(item.sql, i))});
  }
  rows.sql = fields.Extend(items.Extend(std::move(rows.sql)));
  return Append(view.call.at, std::move(added), rows.columns);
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

#include "hive/analysis/named_tables.h"

#include <algorithm>
#include <utility>

#include "hive/analysis/expressions.h"
#include "hive/analysis/queries.h"

namespace ladle::hive::analysis {
namespace {

Status CheckNotOpen(const Context& context, const TableShape& view) {
  const auto first = std::ranges::find_if(context.open_views, [&](const TableName& open) {
    return open.database == view.database && open.table == view.name;
  });
  if (first == context.open_views.end()) return Status::OK();
  std::string cycle;
  for (auto open = first; open != context.open_views.end(); ++open) cycle += open->table + " -> ";
  return Numbered(ErrorCode::kOther, Error("a view refers to itself: {}{}", cycle, view.name));
}

Result<Relation> ExpandView(Context& context, const TableShape& view) {
  ARROW_RETURN_NOT_OK(CheckNotOpen(context, view));
  context.open_views.push_back({.database = view.database, .table = view.name});
  ARROW_ASSIGN_OR_RAISE(Relation rows, AnalyseQuery(context, *view.view, {}));
  Schema declared = view.columns;
  declared.insert(declared.end(), view.partition_keys.begin(), view.partition_keys.end());
  if (declared.size() != rows.columns.size()) {
    return Error("it has {} columns, but its query now gives {}", declared.size(),
                 rows.columns.size());
  }
  context.open_views.pop_back();
  for (size_t i = 0; i < declared.size(); ++i) rows.columns[i].name = declared[i].name;
  return rows;
}

// A failure is placed where the statement names a view, and says in which one it arose.
Result<Relation> AnalyseView(Context& context, const TableName& name, const TableShape& view) {
  const bool is_outermost = context.open_views.empty();
  Result<Relation> rows = ExpandView(context, view);
  if (rows.ok() || !is_outermost) return rows;
  const TableName& failed = context.open_views.back();
  const Status failure = rows.status().WithMessage(
      fmt::format("the view {}.{} cannot be expanded ({})", failed.database, failed.table,
                  rows.status().message()));
  return Located<Relation>(name.at, context.tables.AboutView(failure), ErrorCode::kOther);
}

Relation AddScan(Context& context, TableShape table) {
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
  const Expression file = context.NewColumn(Type::Of(Kind::kString));
  context.scans.push_back(
      {.table = std::move(table), .column_names = SqlOf(rows.columns), .file_column = file.sql});
  constexpr std::string_view kFileName = "input__file__name";
  if (std::ranges::count(rows.columns, kFileName, &ScopeColumn::name) == 0) {
    rows.columns.push_back({.name = std::string(kFileName),
                            .value = file,
                            .naming = Naming::kNoStar,
                            .file_of = scan});
  }
  return rows;
}

// A row is in the bucket that a table of so many would store it in.
Result<std::string> InBucketSql(Context& context, const FromItem& item, const TableShape& table,
                                Columns columns) {
  const Sample& sample = *item.sample;
  Node hash{.form = Node::Form::kCall,
            .at = sample.at,
            .text = table.hashes_with_murmur ? "murmur_hash" : "hash",
            .operands = sample.keys};
  for (size_t i = 0; sample.keys.empty() && i < table.bucket_columns.size(); ++i) {
    hash.operands.push_back(
        {.form = Node::Form::kName, .at = sample.at, .text = table.bucket_columns[i]});
  }
  if (hash.operands.empty()) {
    return ErrorAt(sample.at, ErrorCode::kNoBuckets,
                   fmt::format("{} has no buckets; add ON and a column, or ON rand()", table.name));
  }
  for (ScopeColumn& column : columns)
    column.qualifier = item.alias.empty() ? table.name : item.alias;
  ARROW_ASSIGN_OR_RAISE(
      const Expression value,
      Bind(context, hash, {.scope = {.columns = columns}, .clause = "TABLESAMPLE"}));
  return fmt::format("({} & 2147483647) % {} = {}", value.sql, sample.buckets, sample.count - 1);
}

// Like Hive's, any sample but a bucket is the start of the partitions that the query reads.
Result<std::string> SampleSql(Context& context, const FromItem& item, const TableShape& table,
                              const Relation& rows) {
  const Sample& sample = *item.sample;
  double share = sample.percent / 100;
  switch (sample.unit) {
    case Sample::Unit::kBucket: {
      ARROW_ASSIGN_OR_RAISE(const std::string test,
                            InBucketSql(context, item, table, rows.columns));
      return " WHERE " + test;
    }
    case Sample::Unit::kRows:
      return fmt::format(" LIMIT {}", sample.count);
    case Sample::Unit::kBytes: {
      ARROW_ASSIGN_OR_RAISE(const int64_t size,
                            Located(sample.at, context.tables.SizeOf(table), ErrorCode::kOther));
      share =
          sample.count >= size ? 1 : static_cast<double>(sample.count) / static_cast<double>(size);
      break;
    }
    case Sample::Unit::kPercent:
      break;
  }
  return fmt::format(" LIMIT (SELECT CAST(ceil(count(*) * {:.12f}) AS BIGINT) FROM {})", share,
                     rows.sql);
}

Status CannotSample(const FromItem& item) {
  return ErrorAt(item.sample->at, ErrorCode::kOther,
                 "TABLESAMPLE takes only a stored table; use WHERE or LIMIT");
}

// Offers the name of a WITH query, if that is nearly the one that was not found.
Status NoSuchTable(const TableName& name, const Scope& outer, const Status& failure) {
  std::vector<std::string> known;
  for (const Scope* level = &outer; level && name.database.empty(); level = level->outer) {
    for (const CommonTable& table : level->with) {
      if (table.name != name.table) known.push_back(table.name);
    }
  }
  const std::string advice = ErrorNumber(failure) ? "" : DidYouMean(name.table, known);
  return advice.empty() ? failure : Error("Table not found '{}'{}", name.table, advice);
}

Result<Relation> AnalyseStoredTable(Context& context, const FromItem& item, const Scope& outer) {
  const auto& written = std::get<TableName>(item.source);
  TableName name = written;
  if (name.database.empty()) name.database = context.database();
  const Result<TableShape> table = context.tables.Find(name);
  if (!table.ok()) {
    return Located<Relation>(name.at, NoSuchTable(written, outer, table.status()),
                             ErrorCode::kNoSuchTable);
  }
  if (table->view) return item.sample ? CannotSample(item) : AnalyseView(context, name, *table);
  Relation rows = AddScan(context, *table);
  if (!item.sample) return rows;
  ARROW_ASSIGN_OR_RAISE(const std::string clause, SampleSql(context, item, *table, rows));
  rows.sql = SelectSql({"*"}, rows.sql, clause);
  return rows;
}

}  // namespace

// Like Hive, this analyses a WITH query anew for each mention, so each prunes its own partitions.
Result<Relation> AnalyseNamedTable(Context& context, const FromItem& item, const Scope& outer) {
  const auto& name = std::get<TableName>(item.source);
  for (const Scope* level = &outer; level && name.database.empty(); level = level->outer) {
    const auto table = std::ranges::find(level->with, name.table, &CommonTable::name);
    if (table == level->with.end() || std::ranges::count(context.open_tables, &*table) > 0)
      continue;
    if (item.sample) return CannotSample(item);
    context.open_tables.push_back(&*table);
    auto rows = AnalyseQuery(context, *table->query, *level);
    context.open_tables.pop_back();
    return rows;
  }
  return AnalyseStoredTable(context, item, outer);
}

}  // namespace ladle::hive::analysis

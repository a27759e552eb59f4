#include "hive/embedded/write_plan.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "hive/catalog/hbase_table.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/constraints.h"
#include "hive/embedded/storage_handler.h"
#include "hive/embedded/table_writer.h"

namespace ladle::hive::embedded {
namespace {

// The field that each of the query's columns is for.
Result<std::vector<std::string>> FilledNames(const Destination& destination,
                                             const std::vector<Field>& fields) {
  std::vector<std::string> known = NamesOf(fields);
  if (destination.columns.empty()) return known;

  std::vector<std::string> names = destination.columns;
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) > 1) {
      return Numbered(ErrorCode::kDuplicateColumn, Error("the column {} is listed twice", name));
    }
    if (std::ranges::count(known, name) == 0) {
      return Numbered(ErrorCode::kOther,
                      Error("{} has no column {} to fill{}", destination.table.FullName(), name,
                            DidYouMean(name, known)));
    }
  }
  for (size_t key = destination.table.columns.size(); key < known.size(); ++key) {
    if (std::ranges::count(names, known[key]) == 0) names.push_back(known[key]);
  }
  return names;
}

// Gives some columns of what is left of a query's rows.
class RemainingRows final : public Reader {
 public:
  RemainingRows(QueryRows& rows, std::vector<int> wanted)
      : rows_(rows), wanted_(std::move(wanted)) {}

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, rows_.Next());
    return batch == nullptr ? batch : batch->SelectColumns(wanted_);
  }
  std::string Locate(int64_t row) override { return rows_.Locate(row); }

 private:
  QueryRows& rows_;
  std::vector<int> wanted_;
};

// SQL that brings each partition's rows together, in the order that they had.
Result<std::string> SortedByKeys(const Context& context, const WritePlan& plan, QueryRows& rows) {
  std::vector<std::string> terms;
  for (size_t i = plan.destination.table.columns.size(); i < plan.schema.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(
        terms.emplace_back(),
        context.functions.SortKey({.type = plan.schema[i].type, .sql = fmt::format("c{}", i)}));
  }
  const auto open = [&rows](std::vector<int> wanted) -> Result<std::unique_ptr<Reader>> {
    return std::make_unique<RemainingRows>(rows, std::move(wanted));
  };
  ARROW_ASSIGN_OR_RAISE(const std::string from,
                        context.scans.Add({.schema = plan.schema, .parts = {{.open = open}}}));
  return fmt::format("SELECT * EXCLUDE (tag) FROM {} ORDER BY {}, row_number() OVER ()", from,
                     fmt::join(terms, ", "));
}

// Rows often come a partition at a time, and then just stream. Once they stop doing so, the rest
// of them are sorted.
Status WriteByKeys(const Context& context, const WritePlan& plan, TableWriter& writer) {
  ARROW_ASSIGN_OR_RAISE(const auto rows, context.Start(plan.sql, plan.schema));
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, rows->Peek());
    if (batch == nullptr) return Status::OK();
    if (writer.GoesBack(*batch)) break;
    ARROW_RETURN_NOT_OK(writer.Write(*batch));
    ARROW_RETURN_NOT_OK(rows->Next());
  }
  ARROW_ASSIGN_OR_RAISE(const std::string sorted, SortedByKeys(context, plan, *rows));
  return context.ForEachBatch(sorted, plan.schema,
                              [&](const arrow::RecordBatch& batch) { return writer.Write(batch); });
}

// Hive's own rule. A table from before Hive 3 has no version, and the older hash.
Result<std::string> BucketSql(const Context& context, const Table& table) {
  const Buckets& buckets = table.storage.buckets;
  std::vector<Expression> keys;
  for (const std::string& name : buckets.columns) {
    ARROW_ASSIGN_OR_RAISE(const size_t index, IndexOfColumn(table, name));
    keys.push_back({.type = table.columns[index].type, .sql = fmt::format("c{}", index)});
  }
  const bool is_murmur = FindProperty(table, table.storage, "bucketing_version") == "2";
  ARROW_ASSIGN_OR_RAISE(const Expression hash,
                        context.functions.Call(is_murmur ? "murmur_hash" : "hash", keys));
  return fmt::format("({} & 2147483647) % {}", hash.sql, buckets.count);
}

Status WriteBuckets(const Context& context, const WritePlan& plan, TableWriter& writer) {
  const Table& table = plan.destination.table;
  std::vector<std::string> names;
  std::vector<std::string> terms;
  for (size_t i = 0; i < plan.schema.size(); ++i) {
    names.push_back(fmt::format("c{}", i));
    if (i >= table.columns.size()) terms.push_back(names.back());
  }
  ARROW_ASSIGN_OR_RAISE(const std::string bucket, BucketSql(context, table));
  terms.emplace_back("bucket");
  for (const auto& [name, ascends] : table.storage.buckets.order) {
    ARROW_ASSIGN_OR_RAISE(const size_t index, IndexOfColumn(table, name));
    ARROW_ASSIGN_OR_RAISE(
        const std::string key,
        context.functions.SortKey({.type = plan.schema[index].type, .sql = names[index]}));
    terms.push_back(key + (ascends ? " ASC NULLS FIRST" : " DESC NULLS LAST"));
  }
  Schema schema = plan.schema;
  schema.push_back({.name = "bucket", .type = Type::Of(Kind::kString)});
  return context.ForEachBatch(
      fmt::format("SELECT {0}, CAST(bucket AS VARCHAR) FROM (SELECT *, {1} AS bucket FROM ({2}) AS "
                  "fitted({0})) ORDER BY {3}, row_number() OVER ()",
                  fmt::join(names, ", "), bucket, plan.sql, fmt::join(terms, ", ")),
      schema, [&](const arrow::RecordBatch& batch) { return writer.Write(batch); });
}

}  // namespace

Result<WritePlan> PlanWrite(const Context& context, Destination destination,
                            const AnalysedQuery& query) {
  const std::vector<Field> fields = FieldsToFill(destination.table, destination.keys);
  ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> filled, FilledNames(destination, fields));
  if (filled.size() != query.columns.size()) {
    return Numbered(
        ErrorCode::kWrongColumnCount,
        Error("{} needs {} columns ({}), but the query has {}", destination.table.FullName(),
              filled.size(), fmt::join(filled, ", "), query.columns.size()));
  }
  WritePlan plan = {.destination = std::move(destination)};
  std::vector<std::string> items;
  for (const Field& field : fields) {
    const size_t source = std::ranges::find(filled, field.name) - filled.begin();
    Expression value;
    if (source == filled.size()) {
      ARROW_ASSIGN_OR_RAISE(value, DefaultValue(context, plan.destination.table, field.name));
    } else {
      value = {.type = query.columns[source].type, .sql = OutputName(source)};
    }
    const bool is_key = items.size() >= plan.destination.table.columns.size();
    ARROW_ASSIGN_OR_RAISE(
        const Expression stored,
        is_key ? KeyText(context, value, field)
               : context.functions.Assign(value, {.name = field.name, .type = field.type}));
    items.push_back(stored.sql);
    plan.schema.push_back({.name = field.name, .type = is_key ? stored.type : field.type});
  }
  plan.sql = fmt::format("SELECT {} FROM ({})", fmt::join(items, ", "), query.sql);
  ARROW_ASSIGN_OR_RAISE(plan.sql,
                        Constrained(context, plan.destination.table, plan.schema, plan.sql));
  return plan;
}

Status Write(const Context& context, const WritePlan& plan, Change& change) {
  const Destination& to = plan.destination;
  if (IsInHBase(to.table)) {
    if (context.rehearsal != nullptr) return context.Start(plan.sql, plan.schema).status();
    return HBaseHandler().Insert(context, to.table, [&](const StorageHandler::Take& take) {
      return context.ForEachBatch(plan.sql, plan.schema, take);
    });
  }
  ARROW_ASSIGN_OR_RAISE(const auto files, TableFiles::Begin(context, change,
                                                            {.table = to.table,
                                                             .keys = to.keys,
                                                             .overwrite = to.overwrite,
                                                             .replaced = to.replaced,
                                                             .spellings = to.spellings}));
  ARROW_ASSIGN_OR_RAISE(const auto writer, TableWriter::Open(*files, "000000_0", /*attempt=*/"0"));
  const auto write = [&](const arrow::RecordBatch& batch) { return writer->Write(batch); };
  ARROW_RETURN_NOT_OK(files->bucket_count() > 0 ? WriteBuckets(context, plan, *writer)
                      : files->is_dynamic() ? WriteByKeys(context, plan, *writer)
                                            : context.ForEachBatch(plan.sql, plan.schema, write));
  ARROW_ASSIGN_OR_RAISE(const Receipt receipt, writer->Finish());
  ARROW_ASSIGN_OR_RAISE(std::string report, files->Deliver({&receipt, 1}));
  if (to.is_directory)
    report = fmt::format("Wrote {} row(s) to {}", receipt.rows, to.table.storage.location);
  context.results.Report(std::move(report));
  return Status::OK();
}

}  // namespace ladle::hive::embedded

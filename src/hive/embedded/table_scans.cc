#include "hive/embedded/table_scans.h"

#include <algorithm>
#include <cctype>
#include <memory>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "fs/held_file.h"
#include "hive/catalog/access.h"
#include "hive/catalog/hbase_table.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/parquet_scan.h"
#include "hive/embedded/partitions.h"
#include "hive/embedded/script_scan.h"
#include "hive/embedded/storage_handler.h"
#include "hive/functions/literals.h"
#include "hive/syntax/parser.h"
#include "query/sql_text.h"

namespace ladle::hive::embedded {
namespace {

constexpr int64_t kRangeBytes = int64_t{8} << 20;
constexpr int64_t kLeastBytesPerThread = int64_t{1} << 20;
constexpr int64_t kTypicalFieldBytes = 10;
constexpr int64_t kGuessedHBaseRows = 1'000'000;
constexpr int kMostHBaseScans = 8;

// Text files of any number of partitions, as one scan.
class TextScan {
 public:
  TextScan(const Context& context, const Table& table, bool with_file_name)
      : context_(context),
        table_(table),
        with_file_name_(with_file_name),
        schema_(std::make_shared<const Schema>(SchemaOf(table.columns))) {}

  void Add(const std::string& partition, const std::vector<DataFile>& files, const Format& format) {
    if (!with_file_name_) return AddUnderOneTag(partition, files, format);
    for (const DataFile& file : files) {
      AddUnderOneTag(partition, {file}, format);
      urls_.push_back(file.location.url);
    }
  }

  bool empty() const { return parts_.empty(); }

  Result<std::string> Sql() && {
    std::vector<std::string> items;
    items.reserve(schema_->size());
    for (size_t i = 0; i < schema_->size(); ++i) items.push_back(fmt::format("c{}", i));
    ARROW_ASSIGN_OR_RAISE(const auto keys, KeysSql(context_, table_, partitions_, "tag"));
    items.insert(items.end(), keys.begin(), keys.end());
    if (with_file_name_) items.push_back(query::SqlChoice(urls_, "tag"));
    const int64_t rows = bytes_ / (kTypicalFieldBytes * std::ssize(*schema_)) + 1;
    const int64_t threads = std::min(std::ssize(parts_), bytes_ / kLeastBytesPerThread);
    ARROW_ASSIGN_OR_RAISE(
        const std::string from,
        context_.scans.Add({*schema_, std::move(parts_), rows, std::max<int64_t>(threads, 1)}));
    return fmt::format("SELECT {} FROM {}", fmt::join(items, ", "), from);
  }

 private:
  void AddUnderOneTag(const std::string& partition, const std::vector<DataFile>& files,
                      const Format& format) {
    for (FileRange& range : DivideFiles(files, format, kRangeBytes)) {
      bytes_ += range.end - range.begin;
      parts_.push_back({.tag = std::ssize(partitions_),
                        .open = [range = std::move(range), format, schema = schema_,
                                 &rules = context_.rules](std::vector<int> wanted) {
                          return OpenFileReader(range, format, *schema, std::move(wanted), rules);
                        }});
    }
    partitions_.push_back(partition);
  }

  const Context& context_;
  const Table& table_;
  bool with_file_name_;
  std::shared_ptr<const Schema> schema_;
  std::vector<std::string> partitions_;  // For each tag.
  std::vector<std::string> urls_;
  std::vector<query::Scan::Part> parts_;
  int64_t bytes_ = 0;
};

class SomeColumns final : public Reader {
 public:
  SomeColumns(std::unique_ptr<Reader> all, std::vector<int> wanted)
      : all_(std::move(all)), wanted_(std::move(wanted)) {}

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, all_->Next());
    return batch == nullptr ? batch : batch->SelectColumns(wanted_);
  }
  std::string Locate(int64_t row) override { return all_->Locate(row); }

 private:
  std::unique_ptr<Reader> all_;
  std::vector<int> wanted_;
};

// Every mapped cell is read, since HBase leaves out a row that has none of those asked for.
Result<std::string> ScanHBase(const Context& context, const Table& table) {
  query::Scan scan = {.schema = SchemaOf(table.columns), .rows = kGuessedHBaseRows};
  if (context.rehearsal != nullptr) return TextScan(context, table, false).Sql();
  ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<Source> source,
                        HBaseHandler().Read(context, table, scan.schema));
  ARROW_ASSIGN_OR_RAISE(const auto snapshot, source->Pin({.stop = context.stop}));
  ARROW_ASSIGN_OR_RAISE(const std::vector<Split> splits, snapshot->Divide(kMostHBaseScans));
  for (const Split& split : splits) {
    const auto open = [source, split, stop = context.stop](
                          std::vector<int> wanted) -> Result<std::unique_ptr<Reader>> {
      ARROW_ASSIGN_OR_RAISE(auto all, source->Read(split, stop));
      return std::make_unique<SomeColumns>(std::move(all), std::move(wanted));
    };
    scan.parts.push_back({.open = open});
  }
  scan.most_threads = std::ssize(splits);
  ARROW_ASSIGN_OR_RAISE(const std::string from, context.scans.Add(std::move(scan)));
  return "SELECT * EXCLUDE (tag) FROM " + from;
}

// Spark keeps its views in its own dialect, and their names are not in full.
Result<QueryPtr> QueryOf(const Table& view) {
  const bool is_sparks = view.properties.contains("spark.sql.create.version");
  const Result<Statement> parsed = Parse(view.view->expanded);
  const auto* select = parsed.ok() ? std::get_if<SelectRows>(&*parsed) : nullptr;
  if (select != nullptr && !is_sparks) return select->query;
  return LeaveToServer(fmt::format("the view {} cannot be expanded ({})", view.FullName(),
                                   is_sparks ? "it is Spark's" : parsed.status().message()));
}

// As in Hive, the columns that a partition has go to the table's by position.
Result<std::string> Converted(const Context& context, const Table& table,
                              const std::vector<Field>& stored, const std::string& select,
                              bool with_file_name) {
  std::vector<std::string> names(stored.size() + table.partition_keys.size() +
                                 (with_file_name ? 1 : 0));
  for (size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("own{}", i);
  std::vector<std::string> items;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Type& type = table.columns[i].type;
    const Result<Expression> value = context.functions.Cast(
        i < stored.size() ? Expression{.type = stored[i].type, .sql = names[i]} : NullLiteral(type),
        type);
    if (!value.ok()) {
      return LeaveToServer(fmt::format("a partition of {} has the column {} as {}",
                                       table.FullName(), stored[i].name, stored[i].TypeText()));
    }
    items.push_back(value->sql);
  }
  items.insert(items.end(), names.begin() + std::ssize(stored), names.end());
  return fmt::format("SELECT {} FROM ({}) AS own({})", fmt::join(items, ", "), select,
                     fmt::join(names, ", "));
}

// DuckDB knows a held file only by the path that it was given.
Status WithOwnNames(const Status& failure, std::span<const DataFile> files) {
  std::string message = failure.message();
  for (const DataFile& file : failure.ok() ? files.first(0) : files) {
    if (!file.location.IsLocal()) continue;
    const std::string path = DirectPath(file.location);
    const size_t at = message.find(path);
    if (path == file.location.path || at == message.npos ||
        std::isdigit(static_cast<unsigned char>(message[at + path.size()])) != 0)
      continue;
    return failure.WithMessage(message.replace(at, path.size(), file.location.url));
  }
  return failure;
}

}  // namespace

Result<TableShape> TableScans::Find(const TableName& name) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<Table> table, context_.FindTable(name));
  if (!table) return context_.NoSuchTable(name);
  TableShape shape = {table->database, table->name, SchemaOf(table->columns),
                      SchemaOf(table->partition_keys)};
  shape.bucket_columns = table->storage.buckets.columns;
  // A table of Ladle's own that does not say is one that Hive 3 would have created.
  shape.hashes_with_murmur = FindProperty(*table, table->storage, "bucketing_version")
                                 .value_or(table->is_in_metastore ? "1" : "2") == "2";
  if (table->view && !table->view->is_materialized) {
    ARROW_ASSIGN_OR_RAISE(shape.view, QueryOf(*table));
  } else {
    ARROW_RETURN_NOT_OK(CheckRows(context_, *table, Access::kRead));
  }
  return shape;
}

Result<std::string> TableScans::Scan(const TableShape& shape, const std::string& condition) {
  ARROW_ASSIGN_OR_RAISE(const Table table,
                        context_.RequireTable({.database = shape.database, .table = shape.name}));
  if (IsInHBase(table)) {
    if (!shape.with_file_name) return ScanHBase(context_, table);
    return Error("{} is in HBase, and so has no INPUT__FILE__NAME", table.FullName());
  }
  ARROW_ASSIGN_OR_RAISE(auto partitions, PartitionsToRead(table, condition));
  Result<std::string> sql = ScanPartitions(table, std::move(partitions), shape.with_file_name);
  return sql.ok() ? sql : Vouch(sql.status());
}

Result<std::string> TableScans::ScanPartitions(const Table& table,
                                               std::vector<Partition> partitions,
                                               bool with_file_name) {
  std::vector<std::string> selects;
  auto rest = partitions.begin();
  do {
    Table stored = table;
    const std::vector<Field> own = partitions.empty() ? std::vector<Field>() : rest->columns;
    const auto alike = rest;
    rest = std::stable_partition(alike, partitions.end(),
                                 [&](const Partition& one) { return one.columns == own; });
    if (!own.empty()) {
      stored.columns = own;
      ARROW_RETURN_NOT_OK(CheckAccess(stored, Access::kRead));
    }
    ARROW_ASSIGN_OR_RAISE(std::string select, ScanAlike(stored, {alike, rest}, with_file_name));
    ARROW_ASSIGN_OR_RAISE(
        selects.emplace_back(),
        own.empty() ? std::move(select) : Converted(context_, table, own, select, with_file_name));
  } while (rest != partitions.end());
  return fmt::to_string(fmt::join(selects, " UNION ALL "));
}

Result<std::string> TableScans::ScanOutput(const ScriptRun& script) {
  runs_programs_ = true;
  return ScanScript(context_, script);
}

Result<int64_t> TableScans::SizeOf(const TableShape& shape) {
  ARROW_ASSIGN_OR_RAISE(const Table table,
                        context_.RequireTable({.database = shape.database, .table = shape.name}));
  if (IsInHBase(table)) return Error("{} is in HBase, and so has no size", table.FullName());
  ARROW_ASSIGN_OR_RAISE(const auto partitions, PartitionsToRead(table, ""));
  ARROW_ASSIGN_OR_RAISE(const auto listings, FilesIn(context_, partitions));
  int64_t bytes = 0;
  for (const std::vector<DataFile>& files : listings) {
    for (const DataFile& file : files) bytes += file.size;
  }
  return bytes;
}

QuerySettings TableScans::settings() const {
  const Configuration& settings = context_.configuration;
  const bool both = settings.Flag("hive.groupby.orderby.position.alias");
  return {.group_by_positions = both || settings.Flag("hive.groupby.position.alias"),
          .order_by_positions = both || settings.Flag("hive.orderby.position.alias"),
          .names_are_patterns =
              !EqualsIgnoringCase(settings.Text("hive.support.quoted.identifiers"), "column")};
}

Result<std::string> TableScans::ScanAlike(const Table& table, std::span<const Partition> partitions,
                                          bool with_file_name) {
  TextScan text(context_, table, with_file_name);
  std::vector<ParquetFile> parquet;
  ARROW_ASSIGN_OR_RAISE(auto listings, FilesIn(context_, partitions));
  for (DataFile& file : listings | std::views::join) {
    if (!Hold(file.location)) context_.results.RiskReplacement();
    listed_.push_back(file);
  }
  for (auto listing = listings.begin(); const Partition& partition : partitions) {
    ARROW_ASSIGN_OR_RAISE(const Format format, FormatToRead(context_, table, partition));
    const std::vector<DataFile>& files = *listing++;
    if (!std::holds_alternative<Parquet>(format)) {
      text.Add(partition.name, files, format);
      continue;
    }
    for (const DataFile& file : files) {
      if (file.size != 0) parquet.push_back({file, partition.name, format});
    }
  }
  ARROW_ASSIGN_OR_RAISE(const auto others, SortOutParquet(context_, table, parquet));
  for (const ParquetFile& one : others) text.Add(one.partition, {one.file}, one.format);
  ARROW_ASSIGN_OR_RAISE(std::vector<std::string> selects,
                        ScanParquet(context_, table, parquet, with_file_name));
  if (selects.empty() || !text.empty()) {
    ARROW_ASSIGN_OR_RAISE(selects.emplace_back(), std::move(text).Sql());
  }
  return fmt::to_string(fmt::join(selects, " UNION ALL "));
}

Result<std::vector<Partition>> TableScans::PartitionsToRead(const Table& table,
                                                            const std::string& condition) const {
  if (table.partition_keys.empty()) return std::vector<Partition>{{.storage = table.storage}};
  ARROW_ASSIGN_OR_RAISE(const auto names, PartitionsWhere(context_, table, condition));
  return context_.catalog.FindPartitions(table, names);
}

Status TableScans::Vouch(const Status& outcome) const {
  if (outcome.IsCancelled()) return outcome;
  if (Status unchanged = CheckUnchanged(listed_); !unchanged.ok()) {
    if (!unchanged.IsIOError()) context_.results.MeetReplacement();
    return unchanged;
  }
  const Status named = WithOwnNames(outcome, listed_);
  // In Hive a program always takes a job.
  return runs_programs_ ? Numbered(ErrorCode::kFailedJob, named) : named;
}

}  // namespace ladle::hive::embedded

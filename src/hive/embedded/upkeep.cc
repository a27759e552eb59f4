// ANALYZE TABLE, CONCATENATE, and the indexes of old.
#include <algorithm>
#include <utility>

#include "hive/catalog/partition_name.h"
#include "hive/catalog/statistics.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/insert.h"
#include "hive/embedded/listing.h"
#include "hive/embedded/rewrite_check.h"
#include "hive/embedded/statements.h"

namespace ladle::hive::embedded {
namespace {

Status CheckColumns(const Table& table, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (std::ranges::count(table.partition_keys, name, &Field::name) > 0) continue;
    ARROW_RETURN_NOT_OK(Numbered(ErrorCode::kNoSuchColumn, IndexOfColumn(table, name).status()));
  }
  return Status::OK();
}

Result<int64_t> CountRows(const Context& context, const Table& table, const Partition& partition) {
  TableScans tables(context);
  ARROW_ASSIGN_OR_RAISE(const std::string rows, tables.ScanPartitions(table, {partition}));
  Result<int64_t> count = CountOf(context, rows);
  ARROW_RETURN_NOT_OK(tables.Vouch(count.status()));
  return count;
}

// The counts are not marked as accurate, so Hive plans by them but never answers from them.
Status Measure(const Context& context, const Table& table, const Partition& partition,
               bool counts_rows, Properties& properties) {
  ARROW_ASSIGN_OR_RAISE(const std::vector<DataFile> files, FilesIn(context, partition.storage));
  int64_t bytes = 0;
  for (const DataFile& file : files) bytes += file.size;
  if (counts_rows) {
    ARROW_ASSIGN_OR_RAISE(const int64_t rows, CountRows(context, table, partition));
    if (properties["numRows"] != std::to_string(rows)) DropStatistics(properties);
    properties["numRows"] = std::to_string(rows);
  }
  properties["numFiles"] = std::to_string(files.size());
  properties["totalSize"] = std::to_string(bytes);
  return Status::OK();
}

// Hive too refuses text.
bool HoldsTypedValues(const Storage& storage) {
  return IsParquet(storage) || DescribesItself(storage) ||
         storage.input_format.ends_with("RCFileInputFormat");
}

}  // namespace

Status Execute(Context& context, const Analyze& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const Table table, context.RequireTable(statement.name, Access::kRead));
  ARROW_RETURN_NOT_OK(CheckColumns(table, statement.columns));
  PartitionSpec spec = statement.partition;
  std::erase_if(spec, [&](const PartitionTerm& term) {
    return !term.value && std::ranges::count(table.partition_keys, term.key, &Field::name) > 0;
  });
  ARROW_ASSIGN_OR_RAISE(const auto names, PartitionsMatching(context, table, spec));
  ARROW_ASSIGN_OR_RAISE(auto partitions, context.catalog.FindPartitions(table, names));
  for (Partition& partition : partitions)
    ARROW_RETURN_NOT_OK(
        Measure(context, table, partition, statement.counts_rows, partition.properties));
  if (!partitions.empty()) change->Add(context.catalog.Alter(table, partitions));
  if (table.partition_keys.empty()) {
    Table after = table;
    ARROW_RETURN_NOT_OK(Measure(context, table, {.storage = table.storage}, statement.counts_rows,
                                after.properties));
    change->Add(context.catalog.Alter(table, after, {}));
  }
  return change->Commit();
}

Status Execute(Context& context, const Concatenate& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const Table table, context.RequireTable(statement.name, Access::kInsert));
  ARROW_ASSIGN_OR_RAISE(const auto partitions,
                        RequirePartitions(context, table, statement.partition));
  for (const Partition& partition : partitions) {
    if (!HoldsTypedValues(partition.storage))
      return Error("CONCATENATE takes ORC, Parquet, Avro and RCFile; for {}, use INSERT OVERWRITE",
                   table.FullName());
    ARROW_ASSIGN_OR_RAISE(const std::vector<DataFile> files, FilesIn(context, partition.storage));
    if (std::ssize(files) <= std::max(partition.storage.buckets.count, 1)) continue;
    ARROW_RETURN_NOT_OK(CheckRewritable(context, table, partition));
    Destination destination = {.table = table, .replaced = {partition.name}};
    if (!partition.name.empty())
      std::ranges::copy(PartitionValues(partition.name), std::back_inserter(destination.keys));
    TableScans tables(context);
    ARROW_ASSIGN_OR_RAISE(const std::string rows, tables.ScanPartitions(table, {partition}));
    ARROW_RETURN_NOT_OK(tables.Vouch(WriteScanned(context, std::move(destination), rows, *change)));
  }
  return change->Commit();
}

// An index changes no result, and Hive 3 has none, so a metastore could not keep it.
Status Execute(Context& context, const IndexStatement& statement) {
  using enum IndexStatement::Verb;
  if (statement.verb == kDrop) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Table table, context.RequireTable(statement.table));
  ARROW_RETURN_NOT_OK(CheckColumns(table, statement.columns));
  if (statement.verb == kCreate)
    context.rules.summary->Note("No index is kept; queries give the same rows without one");
  if (statement.verb != kShow) return Status::OK();
  return Show(context, {"idx_name", "tab_name", "col_names", "idx_tab_name", "idx_type", "comment"},
              {});
}

}  // namespace ladle::hive::embedded

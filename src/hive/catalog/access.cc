#include "hive/catalog/access.h"

#include <optional>
#include <string>

#include "base/strings.h"
#include "hive/catalog/hbase_table.h"
#include "hive/catalog/own_columns.h"
#include "hive/catalog/storage.h"
#include "hive/syntax/error.h"

namespace ladle::hive {
namespace {

std::string PropertyOf(const Table& table, std::string_view key) {
  return FindProperty(table, table.storage, key).value_or("");
}

// Hive would misread these too, so they are not left to it.
Status CheckSparks(const Table& table, Access access) {
  const std::string provider = ToLower(PropertyOf(table, "spark.sql.sources.provider"));
  if (provider.empty() || provider == "hive") return Status::OK();
  const auto refuse = [&](std::string_view what) {
    return Numbered(
        ErrorCode::kOther,
        Error("{} is {}; use Spark, or beeline on Spark's Thrift server", table.FullName(), what));
  };
  // What Hive's terms cannot describe gets this one column, and a directory that is not its own.
  const bool is_stand_in = table.columns.size() == 1 && table.columns[0].name == "col" &&
                           table.columns[0].type == Type::List(Type::Of(Kind::kString));
  if (is_stand_in || table.storage.location.ends_with("__PLACEHOLDER__")) {
    return refuse(fmt::format("a {} table that only Spark can make sense of", Shown(provider)));
  }
  if (!table.partition_keys.empty() &&
      PropertyOf(table, "spark.sql.partitionProvider") != "catalog") {
    return refuse("a table of Spark's whose partitions the metastore does not list");
  }
  const bool is_bucketed = !PropertyOf(table, "spark.sql.sources.schema.numBuckets").empty();
  return (access == Access::kWrite || access == Access::kInsert) && is_bucketed
             ? refuse("bucketed by Spark")
             : Status::OK();
}

std::string NameOf(const Table& table, const Partition& partition) {
  return fmt::format("the partition {} of {}", partition.name, table.FullName());
}

Status CheckStorage(const Table& table, const Storage& storage, std::string_view name,
                    Access access) {
  if (const Status known = FormatOf(table, storage).status(); !known.ok()) {
    // The rest of that message is advice for CREATE TABLE.
    return LeaveToServer(fmt::format("{}: {}", name, SplitOn(known.message(), ';')[0]));
  }
  if (access != Access::kWrite || storage.buckets.count == 0) return Status::OK();
  const std::string reason =
      fmt::format("{} is bucketed, and Ladle fills buckets only by HiveQL", name);
  return table.is_in_metastore ? LeaveToServer(reason)
                               : Error("{}; INSERT from another table", reason);
}

}  // namespace

Status LeaveToServer(std::string_view reason) {
  return Numbered(ErrorCode::kNeedsServer,
                  Error("{}; to leave that to HiveServer2, give its URL as default under "
                        "[hive-servers] in settings.toml",
                        reason));
}

bool NeedsServer(const Status& failure) {
  return ErrorNumber(failure) == static_cast<int>(ErrorCode::kNeedsServer);
}

bool IsTransactional(const Table& table) {
  return table.is_in_metastore && HasFlag(table, "transactional");
}

Status CheckAccess(const Table& table, Access access) {
  const std::string name = table.FullName();
  if (table.view) return LeaveToServer(name + " is a view");
  if (IsTransactional(table)) return LeaveToServer(name + " is transactional");
  if (IsInHBase(table))
    return LeaveToServer(name + " is in HBase, where Ladle only selects and inserts");
  if (const std::string handler = PropertyOf(table, "storage_handler"); !handler.empty())
    return LeaveToServer(fmt::format("{} has the storage handler {}", name, Shown(handler)));
  ARROW_RETURN_NOT_OK(CheckSparks(table, access));
  if (access == Access::kAlter) return Status::OK();
  if (table.has_skew_directories) return LeaveToServer(name + " is STORED AS DIRECTORIES");
  for (const auto* fields : {&table.columns, &table.partition_keys}) {
    for (const Field& field : *fields) {
      if (field.foreign_type.empty()) continue;
      return LeaveToServer(fmt::format("the column {} of {} is {}, a type that Ladle lacks",
                                       field.name, name, Shown(field.foreign_type)));
    }
  }
  return CheckStorage(table, table.storage, name, access);
}

Status CheckTransferable(const Table& table, const Field& field) {
  if (field.foreign_type.empty()) return Status::OK();
  return Error("the column {} of {} is {}, a type that Ladle lacks; go through another table",
               field.name, table.FullName(), Shown(field.foreign_type));
}

Status CheckReadable(const Table& table, const Partition& partition) {
  if (partition.name.empty()) return Status::OK();
  return CheckStorage(table, partition.storage, NameOf(table, partition), Access::kRead);
}

Status CheckWritable(const Table& table, const Partition& partition, bool overwrite) {
  if (partition.name.empty()) return Status::OK();
  const std::string name = NameOf(table, partition);
  if (!overwrite && !CanTakeColumns(table, partition)) {
    return Error(
        "{} still has the table's earlier columns, and would not show the new rows as they are; "
        "overwrite it, or repeat the ALTER TABLE with CASCADE",
        name);
  }
  if (partition.storage.buckets.count > 0 && partition.storage.buckets != table.storage.buckets)
    return Error("{} has other buckets than the table now has; use INSERT OVERWRITE", name);
  return CheckStorage(table, partition.storage, name, Access::kInsert);
}

}  // namespace ladle::hive

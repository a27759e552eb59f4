#include "hive/remote/metastore_statistics.h"

#include <utility>
#include <vector>

#include "hive/catalog/statistics.h"
#include "hive/remote/metastore_records.h"

namespace ladle::hive {
namespace {

using thrift::String;
using thrift::Value;

struct Forgotten {
  bool rows = false;
  bool columns = false;
};

Forgotten Forget(Value& parameters, Files files) {
  thrift::StringPairs pairs = parameters.string_pairs();
  const auto accuracy = pairs.find("COLUMN_STATS_ACCURATE");
  Forgotten forgotten = {.columns = accuracy != pairs.end() &&
                                    accuracy->second.find("COLUMN_STATS") != std::string::npos};
  forgotten.rows = std::erase_if(pairs, [](const auto& pair) { return IsOfRows(pair.first); }) > 0;
  if (files != Files::kAboutToChange) {
    for (const char* renewed : {"numFiles", "totalSize", "transient_lastDdlTime"})
      pairs.erase(renewed);
  }
  parameters = thrift::StringMap(pairs);
  return forgotten;
}

// Hive no longer trusts them, but other planners would. With no column named, all go. Releases
// differ in how they take that, and a refusal is no reason to stop.
Status DeleteColumnStatistics(const MetastoreClient& client, std::string_view method,
                              const std::vector<thrift::Field>& arguments) {
  const Status deleted = client.Call(method, arguments).status();
  return deleted.IsIOError() ? deleted : Status::OK();
}

}  // namespace

Status ForgetStatistics(const MetastoreClient& client, Value table, Files files) {
  const Forgotten forgotten = Forget(table.Edit(records::table::kParameters), files);
  const thrift::Field database = {1, table[records::table::kDatabase]};
  const thrift::Field name = {2, table[records::table::kName]};
  ARROW_RETURN_NOT_OK(client.Call("alter_table", {database, name, {3, std::move(table)}}));
  if (!forgotten.columns) return Status::OK();
  return DeleteColumnStatistics(client, "delete_table_column_statistics", {database, name});
}

Status ForgetStatistics(const MetastoreClient& client, const Value& table,
                        std::span<const std::string> partitions, Files files) {
  const thrift::Field database = {1, table[records::table::kDatabase]};
  const thrift::Field name = {2, table[records::table::kName]};
  const std::vector<Field> keys = records::ToFields(table[records::table::kKeys]);
  for (const auto batch : client.Batches(partitions)) {
    ARROW_ASSIGN_OR_RAISE(auto found,
                          client.GetPartitions(database.value.text(), name.value.text(), batch));
    std::vector<Value> altered;
    for (Value& partition : found) {
      const Forgotten forgotten = Forget(partition.Edit(records::partition::kParameters), files);
      if (forgotten.columns) {
        ARROW_RETURN_NOT_OK(DeleteColumnStatistics(
            client, "delete_partition_column_statistics",
            {database, name, {3, String(records::NameOfPartition(partition, keys))}}));
      }
      if (files == Files::kReplaced) {
        partition.Edit(records::partition::kStorage).Edit(records::storage::kColumns) =
            table[records::table::kStorage][records::storage::kColumns];
      }
      if (forgotten.rows || files != Files::kAboutToChange) altered.push_back(std::move(partition));
    }
    if (altered.empty()) continue;
    ARROW_RETURN_NOT_OK(client.Call(
        "alter_partitions",
        {database, name, {3, thrift::List(thrift::Type::kStruct, std::move(altered))}}));
  }
  return Status::OK();
}

}  // namespace ladle::hive

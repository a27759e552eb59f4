#include "hive/remote/metastore_alterations.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hive/remote/metastore_constraints.h"
#include "hive/remote/metastore_records.h"

namespace ladle::hive {
namespace {

using Json = nlohmann::json;
using records::Pack;
using records::Unpack;
using thrift::String;
using thrift::Value;
namespace storage = records::storage;
namespace table = records::table;

// The metastore sets the time anew.
constexpr auto kChangeTime = "transient_lastDdlTime";

// The fields that are left out of `wanted` stay as they are.
void Overlay(const Value& wanted, Value& record) {
  for (const thrift::Field& field : wanted.fields()) {
    if (field.value.present()) record.Edit(field.number) = field.value;
  }
}

void OverlayStorage(Value wanted, Value& record) {
  wanted.Edit(storage::kParameters) = Value();
  Overlay(std::exchange(wanted.Edit(storage::kSerde), Value()), record.Edit(storage::kSerde));
  Overlay(wanted, record);
}

// The setting holds for the connection, which other statements share.
Status AlterWithAnyType(const MetastoreClient& client,
                        const std::vector<thrift::Field>& arguments) {
  const thrift::Field key = {1, String("hive.metastore.disallow.incompatible.col.type.changes")};
  ARROW_ASSIGN_OR_RAISE(const Value usual, client.Call("getMetaConf", {key}));
  ARROW_RETURN_NOT_OK(client.Call("setMetaConf", {key, {2, String("false")}}));
  const Status altered = client.Call("alter_table_with_cascade", arguments).status();
  return altered & client.Call("setMetaConf", {key, {2, usual[0]}}).status();
}

}  // namespace

Json TableAlteration(const Table& before, const Table& after, Alteration how) {
  Value record = records::RecordOf(after);
  Value& stored = record.Edit(table::kStorage);
  if (before.storage.location == after.storage.location) stored.Edit(storage::kLocation) = Value();
  if (before.columns == after.columns) stored.Edit(storage::kColumns) = Value();
  if (before.skew == after.skew) stored.Edit(storage::kSkew) = Value();
  if (before.external == after.external) record.Edit(table::kType) = Value();
  Properties changed = after.properties;
  std::vector<std::string> removed = {kChangeTime};
  for (const auto& [key, value] : before.properties) {
    if (!changed.contains(key)) {
      removed.push_back(key);
    } else if (changed[key] == value) {
      changed.erase(key);
    }
  }
  record.Edit(table::kParameters) = thrift::StringMap(changed);
  return {{"database", before.database},
          {"table", before.name},
          {"record", Pack(std::move(record))},
          {"removed", removed},
          {"constraints", ConstraintChanges(before.constraints, after)},
          {"cascade", how.cascade},
          {"allows_any_type", how.allows_any_type}};
}

Json PartitionsAlteration(const Table& table, std::span<const Partition> partitions) {
  Json records = Json::object();
  for (Partition partition : partitions) {
    partition.properties.erase(kChangeTime);
    records[partition.name] = Pack(records::RecordOf(table, partition));
  }
  return {{"database", table.database}, {"table", table.name}, {"records", std::move(records)}};
}

Status ApplyAlterDatabase(const MetastoreClient& client, const Json& detail) {
  ARROW_ASSIGN_OR_RAISE(const Value wanted, Unpack(detail.at("record")));
  const Value& name = wanted[records::database::kName];
  ARROW_ASSIGN_OR_RAISE(std::optional<Value> record, client.GetDatabase(name.text()));
  if (!record) return Status::OK();
  Overlay(wanted, *record);
  return client.Call("alter_database", {{1, name}, {2, *record}}).status();
}

Status ApplyAlterTable(const MetastoreClient& client, const Json& detail) {
  const std::string database = detail.at("database");
  const std::string name = detail.at("table");
  ARROW_ASSIGN_OR_RAISE(std::optional<Value> record, client.GetTable(database, name));
  if (!record) return Status::OK();  // It was renamed before a crash, or has been dropped since.
  ARROW_ASSIGN_OR_RAISE(Value wanted, Unpack(detail.at("record")));
  thrift::StringPairs parameters = wanted[table::kParameters].string_pairs();
  parameters.merge((*record)[table::kParameters].string_pairs());
  for (const Json& key : detail.at("removed")) parameters.erase(key.get<std::string>());
  wanted.Edit(table::kParameters) = thrift::StringMap(parameters);
  OverlayStorage(std::exchange(wanted.Edit(table::kStorage), Value()),
                 record->Edit(table::kStorage));
  Overlay(wanted, *record);
  const std::vector<thrift::Field> arguments = {{1, String(database)},
                                                {2, String(name)},
                                                {3, *std::move(record)},
                                                {4, thrift::Bool(detail.at("cascade"))}};
  ARROW_RETURN_NOT_OK(detail.at("allows_any_type")
                          ? AlterWithAnyType(client, arguments)
                          : client.Call("alter_table_with_cascade", arguments).status());
  return ApplyConstraintChanges(client, detail.at("constraints"));
}

Status ApplyAlterPartitions(const MetastoreClient& client, const Json& detail) {
  const std::string database = detail.at("database");
  const std::string name = detail.at("table");
  ARROW_ASSIGN_OR_RAISE(const std::optional<Value> owner, client.GetTable(database, name));
  if (!owner) return Status::OK();
  const std::vector<Field> keys = records::ToFields((*owner)[table::kKeys]);
  const Json& all = detail.at("records");
  std::vector<std::string> names;
  for (const auto& item : all.items()) names.push_back(item.key());
  for (const auto batch : client.Batches(names)) {
    ARROW_ASSIGN_OR_RAISE(std::vector<Value> found, client.GetPartitions(database, name, batch));
    for (Value& record : found) {
      ARROW_ASSIGN_OR_RAISE(Value wanted, Unpack(all.at(records::NameOfPartition(record, keys))));
      Value stored = std::exchange(wanted.Edit(records::partition::kStorage), Value());
      stored.Edit(storage::kSkew) = Value();
      OverlayStorage(std::move(stored), record.Edit(records::partition::kStorage));
      Overlay(wanted, record);
    }
    ARROW_RETURN_NOT_OK(client.Call("alter_partitions",
                                    {{1, String(database)},
                                     {2, String(name)},
                                     {3, thrift::List(thrift::Type::kStruct, std::move(found))}}));
  }
  return Status::OK();
}

}  // namespace ladle::hive

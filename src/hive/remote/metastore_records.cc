#include "hive/remote/metastore_records.h"

#include <algorithm>
#include <utility>

#include "hive/catalog/partition_name.h"
#include "hive/catalog/storage.h"
#include "hive/syntax/parser.h"

namespace ladle::hive::records {
namespace {

using thrift::String;
using thrift::StringList;
using thrift::StringMap;
using thrift::Struct;
using thrift::Value;

Properties ToProperties(const Value& map) {
  const thrift::StringPairs pairs = map.string_pairs();
  return {pairs.begin(), pairs.end()};
}

// One that Ladle cannot reach stays as it is, and is refused when its files are needed.
std::string ToUrl(const Value& location, const FileSystems& file_systems) {
  const Result<Location> resolved = file_systems.Resolve(location.text());
  return resolved.ok() ? resolved->url : location.text();
}

Storage ToStorage(const Value& record, const FileSystems& file_systems) {
  Storage result = {.location = ToUrl(record[storage::kLocation], file_systems),
                    .serde = record[storage::kSerde][2].text(),
                    .input_format = record[storage::kInput].text(),
                    .output_format = record[storage::kOutput].text(),
                    .serde_properties = ToProperties(record[storage::kSerde][3])};
  Buckets& buckets = result.buckets;
  buckets.count = std::max(static_cast<int>(record[storage::kBucketCount].integer()), 0);
  buckets.columns = record[storage::kBucketColumns].strings();
  for (const Value& term : record[storage::kOrder].items())
    buckets.order.emplace_back(term[1].text(), term[2].integer() != 0);
  return result;
}

// Parsing the types of each of many partitions would take longer than fetching them.
bool HasColumns(const Value& list, const std::vector<Field>& fields) {
  return std::ranges::equal(list.items(), fields, [](const Value& item, const Field& field) {
    return item[1].text() == field.name && item[2].text() == field.TypeText();
  });
}

Value RecordOf(const std::vector<Field>& fields) {
  std::vector<Value> items;
  items.reserve(fields.size());
  for (const Field& field : fields) {
    items.push_back(Struct({{1, String(field.name)},
                            {2, String(field.TypeText())},
                            {3, field.comment.empty() ? Value() : String(field.comment)}}));
  }
  return thrift::List(thrift::Type::kStruct, std::move(items));
}

// Some clients fail on a list or a map that is absent rather than empty.
Value RecordOf(const Storage& own, const std::vector<Field>& columns) {
  std::vector<Value> order;
  order.reserve(own.buckets.order.size());
  for (const auto& [column, ascends] : own.buckets.order)
    order.push_back(Struct({{1, String(column)}, {2, thrift::I32(ascends ? 1 : 0)}}));
  const Value no_skew = Struct({{1, StringList({})},
                                {2, thrift::List(thrift::Type::kList, {})},
                                {3, thrift::Map(thrift::Type::kList, thrift::Type::kString, {})}});
  return Struct(
      {{storage::kColumns, RecordOf(columns)},
       {storage::kLocation, String(own.location)},
       {storage::kInput, String(own.input_format)},
       {storage::kOutput, String(own.output_format)},
       {storage::kBucketCount, thrift::I32(own.buckets.count > 0 ? own.buckets.count : -1)},
       {storage::kSerde, Struct({{2, String(own.serde)}, {3, StringMap(own.serde_properties)}})},
       {storage::kBucketColumns, StringList(own.buckets.columns)},
       {storage::kOrder, thrift::List(thrift::Type::kStruct, std::move(order))},
       {storage::kParameters, StringMap(Properties())},
       {storage::kSkew, no_skew}});
}

}  // namespace

std::vector<Field> ToFields(const Value& list) {
  std::vector<Field> fields;
  for (const Value& item : list.items()) {
    Field& field = fields.emplace_back(Field{.name = item[1].text(), .comment = item[3].text()});
    if (!ParseType(item[2].text()).Value(&field.type).ok()) field.foreign_type = item[2].text();
  }
  return fields;
}

std::string NameOfPartition(const Value& record, std::span<const Field> keys) {
  std::vector<std::string> values = record[partition::kValues].strings();
  values.resize(keys.size());
  return PartitionName(keys, values);
}

Database ToDatabase(const Value& record, const FileSystems& file_systems) {
  return {.name = record[database::kName].text(),
          .location = ToUrl(record[database::kLocation], file_systems),
          .comment = record[database::kComment].text(),
          .owner = record[database::kOwner].text(),
          .properties = ToProperties(record[database::kParameters])};
}

Table ToTable(const Value& record, const FileSystems& file_systems) {
  const Value& stored = record[table::kStorage];
  const std::string& type = record[table::kType].text();
  Table result = {.database = record[table::kDatabase].text(),
                  .name = record[table::kName].text(),
                  .columns = ToFields(stored[storage::kColumns]),
                  .partition_keys = ToFields(record[table::kKeys]),
                  .storage = ToStorage(stored, file_systems),
                  .properties = ToProperties(record[table::kParameters]),
                  .owner = record[table::kOwner].text(),
                  .created_seconds = record[table::kCreated].integer(),
                  .has_skew_directories = stored[storage::kHasSkewDirectories].integer() != 0};
  result.external = type == "EXTERNAL_TABLE" || HasFlag(result, "EXTERNAL");
  if (type.ends_with("_VIEW")) {
    result.view = View{.original = record[table::kOriginalText].text(),
                       .expanded = record[table::kExpandedText].text(),
                       .is_materialized = type == "MATERIALIZED_VIEW"};
  }
  return result;
}

Partition ToPartition(const Value& record, const Table& table, const FileSystems& file_systems) {
  const Value& stored = record[partition::kStorage];
  Partition result = {.name = NameOfPartition(record, table.partition_keys),
                      .storage = ToStorage(stored, file_systems)};
  if (DescribesItself(result.storage) || HasColumns(stored[storage::kColumns], table.columns))
    return result;
  std::vector<Field> own = ToFields(stored[storage::kColumns]);
  // Only Parquet finds a column by its name.
  const auto is_same = [&](const Field& a, const Field& b) {
    return a.TypeText() == b.TypeText() && (a.name == b.name || !IsParquet(result.storage));
  };
  if (!std::ranges::equal(own, table.columns, is_same)) result.columns = std::move(own);
  return result;
}

Value RecordOf(const Database& database) {
  constexpr int kUser = 1;
  return Struct(
      {{database::kName, String(database.name)},
       {database::kComment, database.comment.empty() ? Value() : String(database.comment)},
       {database::kLocation, String(database.location)},
       {database::kParameters, StringMap(database.properties)},
       {database::kOwner, String(database.owner)},
       {database::kOwnerType, thrift::I32(kUser)}});
}

Value RecordOf(const Table& table) {
  return Struct({{table::kName, String(table.name)},
                 {table::kDatabase, String(table.database)},
                 {table::kOwner, String(table.owner)},
                 {table::kStorage, RecordOf(table.storage, table.columns)},
                 {table::kKeys, RecordOf(table.partition_keys)},
                 {table::kParameters, StringMap(table.properties)},
                 {table::kType, String(table.external ? "EXTERNAL_TABLE" : "MANAGED_TABLE")}});
}

}  // namespace ladle::hive::records

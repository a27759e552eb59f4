#include "hive/remote/metastore_records.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <utility>

#include "hive/catalog/own_columns.h"
#include "hive/catalog/partition_name.h"
#include "hive/catalog/storage.h"
#include "hive/syntax/parser.h"
#include "net/thrift_wire.h"

namespace ladle::hive::records {
namespace {

using thrift::String;
using thrift::StringList;
using thrift::StringMap;
using thrift::Struct;
using thrift::Value;

constexpr int kUser = 1;
constexpr int kRole = 2;
constexpr auto kResourceKinds = std::to_array<std::string_view>({"jar", "file", "archive"});
// A metastore has no macros, so one is kept as a function of a class that Hive will not find.
constexpr std::string_view kMacroPrefix = "ladle.macro: ";

Value OptionalString(const std::string& text) { return text.empty() ? Value() : String(text); }

Properties ToProperties(const Value& map) {
  const thrift::StringPairs pairs = map.string_pairs();
  return {pairs.begin(), pairs.end()};
}

// One that Ladle cannot reach stays as it is, and is refused when its files are needed.
std::string ToUrl(const Value& location, const FileSystems& file_systems) {
  if (location.text().empty()) return "";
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
                            {3, OptionalString(field.comment)}}));
  }
  return thrift::List(thrift::Type::kStruct, std::move(items));
}

// Some clients fail on a list or a map that is absent rather than empty.
Value RecordOf(const Storage& own, const std::vector<Field>& columns, const Skew& skew) {
  std::vector<Value> order;
  order.reserve(own.buckets.order.size());
  for (const auto& [column, ascends] : own.buckets.order)
    order.push_back(Struct({{1, String(column)}, {2, thrift::I32(ascends ? 1 : 0)}}));
  std::vector<Value> skewed;
  skewed.reserve(skew.values.size());
  for (const auto& values : skew.values) skewed.push_back(StringList(values));
  const Value skew_record =
      Struct({{1, StringList(skew.columns)},
              {2, thrift::List(thrift::Type::kList, std::move(skewed))},
              {3, thrift::Map(thrift::Type::kList, thrift::Type::kString, {})}});
  return Struct(
      {{storage::kColumns, RecordOf(columns)},
       {storage::kLocation, OptionalString(own.location)},
       {storage::kInput, String(own.input_format)},
       {storage::kOutput, String(own.output_format)},
       {storage::kBucketCount, thrift::I32(own.buckets.count > 0 ? own.buckets.count : -1)},
       {storage::kSerde,
        Struct({{2, OptionalString(own.serde)}, {3, StringMap(own.serde_properties)}})},
       {storage::kBucketColumns, StringList(own.buckets.columns)},
       {storage::kOrder, thrift::List(thrift::Type::kStruct, std::move(order))},
       {storage::kParameters, StringMap(Properties())},
       {storage::kSkew, skew_record}});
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
          .properties = ToProperties(record[database::kParameters]),
          .owner_is_role = record[database::kOwnerType].integer() == kRole};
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
                  .skew = {.columns = stored[storage::kSkew][1].strings()},
                  .has_skew_directories = stored[storage::kHasSkewDirectories].integer() != 0,
                  .is_in_metastore = true};
  for (const Value& values : stored[storage::kSkew][2].items())
    result.skew.values.push_back(values.strings());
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
                      .storage = ToStorage(stored, file_systems),
                      .properties = ToProperties(record[partition::kParameters]),
                      .created_seconds = record[partition::kCreated].integer()};
  if (HasColumns(stored[storage::kColumns], table.columns)) return result;
  result.columns = OwnColumns(table, result.storage, ToFields(stored[storage::kColumns]));
  return result;
}

StoredFunction ToFunction(const Value& record) {
  StoredFunction result = {.database = record[function::kDatabase].text(),
                           .name = record[function::kName].text(),
                           .class_name = record[function::kClass].text(),
                           .owner = record[function::kOwner].text()};
  if (result.class_name.starts_with(kMacroPrefix))
    result.macro = std::exchange(result.class_name, {}).substr(kMacroPrefix.size());
  for (const Value& resource : record[function::kResources].items()) {
    const size_t kind = std::clamp<size_t>(resource[1].integer(), 1, kResourceKinds.size());
    result.resources.push_back({std::string(kResourceKinds[kind - 1]), resource[2].text()});
  }
  return result;
}

Value RecordOf(const Database& database) {
  return Struct({{database::kName, String(database.name)},
                 {database::kComment, OptionalString(database.comment)},
                 {database::kLocation, String(database.location)},
                 {database::kParameters, StringMap(database.properties)},
                 {database::kOwner, String(database.owner)},
                 {database::kOwnerType, thrift::I32(database.owner_is_role ? kRole : kUser)}});
}

Value RecordOf(const Table& table) {
  const View view = table.view.value_or(View());
  return Struct({{table::kName, String(table.name)},
                 {table::kDatabase, String(table.database)},
                 {table::kOwner, String(table.owner)},
                 {table::kStorage, RecordOf(table.storage, table.columns, table.skew)},
                 {table::kKeys, RecordOf(table.partition_keys)},
                 {table::kParameters, StringMap(table.properties)},
                 {table::kOriginalText, OptionalString(view.original)},
                 {table::kExpandedText, OptionalString(view.expanded)},
                 {table::kType, String(table.view       ? "VIRTUAL_VIEW"
                                       : table.external ? "EXTERNAL_TABLE"
                                                        : "MANAGED_TABLE")}});
}

Value RecordOf(const Table& table, const Partition& partition) {
  const std::vector<Field>& columns = partition.columns.empty() ? table.columns : partition.columns;
  return Struct({{partition::kStorage, RecordOf(partition.storage, columns, table.skew)},
                 {partition::kParameters, StringMap(partition.properties)}});
}

Value RecordOf(const StoredFunction& function) {
  constexpr int kJava = 1;
  std::vector<Value> resources;
  for (const Resource& resource : function.resources) {
    const auto kind = std::ranges::find(kResourceKinds, resource.kind) - kResourceKinds.begin();
    resources.push_back(
        Struct({{1, thrift::I32(static_cast<int>(kind) + 1)}, {2, String(resource.uri)}}));
  }
  const std::string class_name =
      function.macro.empty() ? function.class_name : std::string(kMacroPrefix) + function.macro;
  return Struct(
      {{function::kName, String(function.name)},
       {function::kDatabase, String(function.database)},
       {function::kClass, String(class_name)},
       {function::kOwner, String(function.owner)},
       {function::kOwnerType, thrift::I32(kUser)},
       {function::kCreated, thrift::I32(static_cast<int32_t>(std::time(nullptr)))},
       {function::kType, thrift::I32(kJava)},
       {function::kResources, thrift::List(thrift::Type::kStruct, std::move(resources))}});
}

nlohmann::json Pack(Value record) {
  const std::string bytes = thrift::Encode({thrift::Message::kCall, "", 0, std::move(record)});
  return nlohmann::json::binary({bytes.begin(), bytes.end()});
}

Result<Value> Unpack(const nlohmann::json& packed) {
  const std::string bytes(packed.get_binary().begin(), packed.get_binary().end());
  std::string_view left = bytes;
  ARROW_ASSIGN_OR_RAISE(thrift::Message message, thrift::Decode([&]() -> Result<std::string_view> {
                          if (left.empty()) return Error("a recorded step is cut short");
                          return std::exchange(left, {});
                        }));
  return std::move(message.body);
}

}  // namespace ladle::hive::records

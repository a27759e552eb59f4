#include "hive/catalog/store_records.h"

#include <utility>

#include "hive/catalog/own_columns.h"
#include "hive/syntax/parser.h"

namespace ladle::hive {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Buckets, count, columns, order)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Skew, columns, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(View, original, expanded)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resource, kind, uri)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Constraint, sort, name, columns, expression, parent_database,
                                   parent_table, parent_columns, is_enforced, is_relied_on)

namespace stored {
namespace {

using Json = nlohmann::json;

Json ToJson(const Storage& storage) {
  Json json = {{"serde", storage.serde},
               {"input_format", storage.input_format},
               {"output_format", storage.output_format},
               {"serde_properties", storage.serde_properties}};
  if (storage.buckets.count > 0) json["buckets"] = storage.buckets;
  return json;
}

void ReadStorage(const Json& json, Storage& storage) {
  storage.serde = json.at("serde");
  storage.input_format = json.at("input_format");
  storage.output_format = json.at("output_format");
  storage.serde_properties = json.at("serde_properties");
  storage.buckets = json.value("buckets", Buckets());
}

Json ToJson(const std::vector<Field>& fields) {
  Json json = Json::array();
  for (const Field& field : fields) {
    json.push_back(
        {{"name", field.name}, {"type", ToString(field.type)}, {"comment", field.comment}});
  }
  return json;
}

Result<std::vector<Field>> ToFields(const Json& json) {
  std::vector<Field> fields;
  for (const Json& field : json) {
    ARROW_ASSIGN_OR_RAISE(Type type, ParseType(field.at("type").get<std::string>()));
    fields.push_back({field.at("name"), std::move(type), field.at("comment")});
  }
  return fields;
}

}  // namespace

std::string Text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string StorageText(const Storage& storage) { return Text(ToJson(storage)); }

std::string StorageText(const Partition& partition) {
  Json json = ToJson(partition.storage);
  if (!partition.columns.empty()) json["columns"] = ToJson(partition.columns);
  if (!partition.properties.empty()) json["properties"] = partition.properties;
  return Text(json);
}

std::string ColumnsText(const std::vector<Field>& fields) { return Text(ToJson(fields)); }

std::string DefinitionText(const Database& database) {
  return Text({{"comment", database.comment},
               {"owner", database.owner},
               {"owner_is_role", database.owner_is_role},
               {"properties", database.properties}});
}

std::string DefinitionText(const Table& table) {
  Json json = {{"kind", table.view       ? "view"
                        : table.external ? "external"
                                         : "managed"},
               {"columns", ToJson(table.columns)},
               {"partition_keys", ToJson(table.partition_keys)},
               {"properties", table.properties},
               {"owner", table.owner},
               {"created_seconds", table.created_seconds}};
  if (table.view) json["view"] = *table.view;
  if (!table.skew.columns.empty()) json["skew"] = table.skew;
  if (!table.constraints.empty()) json["constraints"] = table.constraints;
  return Text(json);
}

std::string DefinitionText(const StoredFunction& function) {
  return Text({{"class_name", function.class_name},
               {"macro", function.macro},
               {"resources", function.resources},
               {"owner", function.owner}});
}

void Read(const std::string& definition, Database& database) {
  const Json json = Json::parse(definition);
  database.comment = json.at("comment");
  database.owner = json.at("owner");
  database.owner_is_role = json.value("owner_is_role", false);
  database.properties = json.at("properties");
}

Status Read(const std::string& storage, const std::string& definition, Table& table) {
  ReadStorage(Json::parse(storage), table.storage);
  const Json json = Json::parse(definition);
  table.external = json.at("kind") == "external";
  table.properties = json.at("properties");
  table.owner = json.at("owner");
  table.created_seconds = json.at("created_seconds");
  if (json.contains("view")) table.view = json.at("view").get<View>();
  table.skew = json.value("skew", Skew());
  table.constraints = json.value("constraints", std::vector<Constraint>());
  ARROW_ASSIGN_OR_RAISE(table.columns, ToFields(json.at("columns")));
  return ToFields(json.at("partition_keys")).Value(&table.partition_keys);
}

Status Read(const std::string& storage, const Table& table, Partition& partition) {
  const Json json = Json::parse(storage);
  ReadStorage(json, partition.storage);
  partition.properties = json.value("properties", Properties());
  if (!json.contains("columns")) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(std::vector<Field> declared, ToFields(json.at("columns")));
  partition.columns = OwnColumns(table, partition.storage, std::move(declared));
  return Status::OK();
}

void Read(const std::string& definition, StoredFunction& function) {
  const Json json = Json::parse(definition);
  function.class_name = json.at("class_name");
  function.macro = json.at("macro");
  json.at("resources").get_to(function.resources);
  function.owner = json.at("owner");
}

}  // namespace stored
}  // namespace ladle::hive

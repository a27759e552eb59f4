#include "hive/catalog/serde_columns.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "files/avro/columns.h"
#include "fs/whole_file.h"
#include "hive/catalog/storage.h"

namespace ladle::hive {
namespace {

constexpr int64_t kLargestSchemaBytes = int64_t{16} << 20;

// Hive takes the word "none" for no value.
std::optional<std::string> SchemaProperty(const Table& table, std::string_view key) {
  std::optional<std::string> value = FindProperty(table, table.storage, key);
  return value == "none" ? std::nullopt : value;
}

Result<std::string> ReadSchema(const Location& file) {
  ARROW_ASSIGN_OR_RAISE(const auto info, file.Stat());
  if (!info.is_file()) {
    return Error(
        "there is no file {}; put the .avsc there with hadoop fs -put, or start a path on "
        "this machine with file://",
        file.url);
  }
  if (info.size > kLargestSchemaBytes) {
    return Error("{} is over the limit of {} MiB for a schema", file.url,
                 kLargestSchemaBytes >> 20);
  }
  return ReadWhole(file);
}

Result<std::vector<Field>> FieldsOf(std::string_view schema) {
  ARROW_ASSIGN_OR_RAISE(const auto record, avro::ParseSchema(schema));
  ARROW_ASSIGN_OR_RAISE(const Schema columns, avro::HiveColumns(*record));
  std::vector<Field> fields;
  fields.reserve(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    fields.push_back({columns[i].name, columns[i].type, record->parts[i].doc});
  }
  return fields;
}

Status RetypeColumns(Table& table) {
  if (table.columns.empty()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const std::string schema,
                        avro::HiveSchema(table.database, table.name, SchemaOf(table.columns)));
  ARROW_ASSIGN_OR_RAISE(const std::vector<Field> stored, FieldsOf(schema));
  for (size_t i = 0; i < stored.size(); ++i) table.columns[i].type = stored[i].type;
  return Status::OK();
}

}  // namespace

Status ApplySerdeColumns(Table& table, const FileSystems& file_systems) {
  if (HoldsOnlyStrings(table.storage)) {
    for (Field& column : table.columns)
      column = {column.name, Type::Of(Kind::kString), column.comment};
  }
  if (!IsAvro(table.storage)) return Status::OK();
  std::string place;
  if (auto literal = SchemaProperty(table, "avro.schema.literal")) {
    place = "avro.schema.literal of " + table.FullName();
    table.avro_schema = std::move(*literal);
  } else if (const auto url = SchemaProperty(table, "avro.schema.url")) {
    place = "avro.schema.url of " + table.FullName();
    ARROW_ASSIGN_OR_RAISE(const Location file, At(place, file_systems.Resolve(Trim(*url))));
    ARROW_ASSIGN_OR_RAISE(table.avro_schema, At(place, ReadSchema(file)));
    place += ": " + file.url;
  } else {
    return RetypeColumns(table);
  }
  ARROW_ASSIGN_OR_RAISE(table.columns, At(place, FieldsOf(table.avro_schema)));
  for (const Field& key : table.partition_keys) {
    if (std::ranges::count(table.columns, key.name, &Field::name) == 0) continue;
    return Error("{}: the field {} is also a partition key; rename one", place, key.name);
  }
  return Status::OK();
}

}  // namespace ladle::hive

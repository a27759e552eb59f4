#include "files/avro/columns.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "base/local_file.h"
#include "base/strings.h"
#include "files/description.h"
#include "files/java_names.h"
#include "files/jdbc_types.h"

namespace ladle::avro {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kUInt64Digits = 20;

Type BaseType(const Node& node) {
  switch (node.base) {
    case Base::kNull:
      return Type::Of(Kind::kNull);
    case Base::kBoolean:
      return Type::Of(Kind::kBoolean);
    case Base::kInt:
      return Type::Of(Kind::kInt32);
    case Base::kLong:
      return Type::Of(Kind::kInt64);
    case Base::kFloat:
      return Type::Of(Kind::kFloat);
    case Base::kDouble:
      return Type::Of(Kind::kDouble);
    case Base::kBytes:
    case Base::kFixed:
      return Type::Of(Kind::kBinary);
    default:
      return Type::Of(Kind::kString);
  }
}

Type FlatType(const Node& node) {
  switch (node.logical) {
    case Logical::kNone:
      return BaseType(node);
    case Logical::kDecimal:
      return node.precision > kMaxPrecision ? Type::Of(Kind::kNumeric)
                                            : Type::Decimal(node.precision, node.scale);
    case Logical::kDate:
      return Type::Of(Kind::kDate);
    case Logical::kTimeMillis:
    case Logical::kTimeMicros:
      return Type::Of(Kind::kTime);
    case Logical::kTimestampMillis:
    case Logical::kTimestampMicros:
    case Logical::kTimestampNanos:
      return Type::Of(Kind::kInstant);
    case Logical::kLocalTimestampMillis:
    case Logical::kLocalTimestampMicros:
    case Logical::kLocalTimestampNanos:
      return Type::Of(Kind::kTimestamp);
    default:
      return {.kind = Kind::kString, .length = node.size, .padded = node.logical == Logical::kChar};
  }
}

Result<Type> HiveFlatType(const Node& node) {
  const Type type = FlatType(node);
  if (type.kind == Kind::kNumeric) return Error("Hive's decimals have at most 38 digits");
  if (node.logical == Logical::kTimestampMillis) return Type::Of(Kind::kTimestamp);
  return IsTemporal(type.kind) && type.kind != Kind::kDate ? BaseType(node) : type;
}

Result<Type> TypeIn(const Node& node, bool hive) {
  if (node.base == Base::kUnion) {
    return Error("a union of several types besides null cannot be a column");
  }
  if (node.base < Base::kArray) return hive ? HiveFlatType(node) : FlatType(node);
  if (node.base != Base::kRecord) {
    ARROW_ASSIGN_OR_RAISE(Type item, TypeIn(*node.parts[0].node, hive));
    return node.base == Base::kArray ? Type::List(std::move(item))
                                     : Type::Map(Type::Of(Kind::kString), std::move(item));
  }
  Schema fields;
  std::set<std::string> names;
  for (const Part& field : node.parts) {
    ARROW_ASSIGN_OR_RAISE(Type type, At("field " + field.name, TypeIn(*field.node, hive)));
    fields.push_back({.name = hive ? ToLower(field.name) : field.name, .type = std::move(type)});
    if (!names.insert(fields.back().name).second) {
      return Error("two fields are named {} but for letter case; rename one", field.name);
    }
  }
  return Type::Struct(std::move(fields));
}

Json Annotated(std::string_view base, std::string_view logical) {
  return {{"type", base}, {"logicalType", logical}};
}

Json DecimalJson(int precision, int scale) {
  Json decimal = Annotated("bytes", "decimal");
  decimal["precision"] = precision;
  decimal["scale"] = scale;
  return decimal;
}

Json FlatJson(const Type& type) {
  switch (type.kind) {
    case Kind::kBoolean:
      return "boolean";
    case Kind::kInt8:
    case Kind::kInt16:
    case Kind::kInt32:
      return "int";
    case Kind::kInt64:
      return "long";
    case Kind::kUInt64:
      return DecimalJson(kUInt64Digits, 0);
    case Kind::kFloat:
      return "float";
    case Kind::kDouble:
      return "double";
    case Kind::kDecimal:
      return DecimalJson(type.precision, type.scale);
    case Kind::kBinary:
      return "bytes";
    case Kind::kDate:
      return Annotated("int", "date");
    case Kind::kTime:
      return Annotated("long", "time-micros");
    case Kind::kTimestamp:
      return Annotated("long", "local-timestamp-micros");
    case Kind::kInstant:
      return Annotated("long", "timestamp-micros");
    default:
      return "string";
  }
}

Json OrNull(Json type) { return Json::array({"null", std::move(type)}); }

Json FieldJson(std::string_view name, Json type) {
  return {{"name", name}, {"type", OrNull(std::move(type))}, {"default", nullptr}};
}

bool IsAvroName(std::string_view name) {
  const auto is_plain = [](unsigned char c) {
    return c >= 0x80 || std::isalnum(c) != 0 || c == '_';
  };
  return !name.empty() && (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, is_plain);
}

Result<Json> HiveJson(const Type& type, int& records);

Result<Json> HiveFields(const Schema& columns, int& records) {
  Json fields = Json::array();
  for (const Column& column : columns) {
    if (!IsAvroName(column.name)) {
      return Error("Avro cannot name a field {}; use letters, digits and _, with no digit first",
                   Shown(column.name));
    }
    ARROW_ASSIGN_OR_RAISE(Json type, At("column " + column.name, HiveJson(column.type, records)));
    fields.push_back(FieldJson(column.name, std::move(type)));
  }
  return fields;
}

Result<Json> HiveJson(const Type& type, int& records) {
  if (type.kind == Kind::kStruct) {
    Json record = {{"type", "record"}, {"name", fmt::format("record_{}", records++)}};
    ARROW_ASSIGN_OR_RAISE(record["fields"], HiveFields(type.children, records));
    return record;
  }
  if (IsNested(type.kind)) {
    const bool is_map = type.kind == Kind::kMap;
    if (is_map && type.children[0].type != Type::Of(Kind::kString)) {
      return Error("the keys of an Avro map can only be of type string");
    }
    ARROW_ASSIGN_OR_RAISE(Json item, HiveJson(type.children.back().type, records));
    return Json{{"type", is_map ? "map" : "array"},
                {is_map ? "values" : "items", OrNull(std::move(item))}};
  }
  if (type.kind == Kind::kTimestamp) return Annotated("long", "timestamp-millis");
  if (type.kind != Kind::kString || type.length == 0) return FlatJson(type);
  Json text = Annotated("string", type.padded ? "char" : "varchar");
  text["maxLength"] = type.length;
  return text;
}

Json SqoopJson(const Column& column, const Avro::Import& import) {
  const Kind kind = column.type.kind;
  if (import.native_types) return FlatJson(column.type);
  if (IsTemporal(kind) || kind == Kind::kUInt64) return "long";
  return kind == Kind::kDecimal && !import.native_decimals ? Json("string") : FlatJson(column.type);
}

std::string NameFor(std::string_view own) {
  return IsAvroName(own) && IsAscii(own) ? std::string(own) : SqoopFieldName(own);
}

Json Parsed(std::string_view schema) {
  return Json::parse(WithoutByteOrderMark(schema), nullptr, true, /*ignore_comments=*/true);
}

std::string Dumped(const Json& schema) {
  return schema.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// As Java's Avro lays it out, since scripts edit the file with sed.
std::string LaidOut(const Json& value, const std::string& line_start) {
  if (!value.is_structured()) return Dumped(value);
  const std::string inner = value.is_array() ? line_start : line_start + "  ";
  std::vector<std::string> items;
  for (const auto& item : value.items()) {
    const std::string start = value.is_array() ? " " : inner + Dumped(item.key()) + " : ";
    items.push_back(start + LaidOut(item.value(), inner));
  }
  return value.is_array() ? fmt::format("[{} ]", fmt::join(items, ","))
                          : fmt::format("{{{}{}}}", fmt::join(items, ","), line_start);
}

}  // namespace

Result<Schema> ColumnsOf(const Node& record) {
  Type row;
  for (size_t i = 0; i < record.parts.size(); ++i) {
    const Result<Type> type = TypeIn(*record.parts[i].node, /*hive=*/false);
    const std::string& name = record.parts[i].name;
    row.children.push_back(type.ok() ? Column{.name = name, .type = *type}
                                     : UnreadableColumn(name, "a union of several types"));
    if (const Column large = AsLargeObject(row.children[i]);
        record.parts[i].sql_type == std::to_string(JdbcTypeOf(large).number)) {
      row.children[i] = large;
    }
    for (const Kind kind : {Kind::kDate, Kind::kTime, Kind::kTimestamp}) {
      const Column meant = {.type = Type::Of(kind)};
      if (HoldsAsMillis(*record.parts[i].node, meant.type) &&
          record.parts[i].sql_type == std::to_string(JdbcTypeOf(meant).number)) {
        row.children[i].type = meant.type;
      }
    }
  }
  return std::move(row.children);
}

Result<Type> TypeBeside(const Node& node, const Type& other) {
  ARROW_ASSIGN_OR_RAISE(Type type, TypeIn(node, /*hive=*/false));
  return IsTemporal(type.kind) && IsInteger(other.kind) ? BaseType(node) : type;
}

Result<Schema> HiveColumns(const Node& record) {
  ARROW_ASSIGN_OR_RAISE(Type type, TypeIn(record, /*hive=*/true));
  return std::move(type.children);
}

Result<std::string> HiveSchema(std::string_view database, std::string_view table,
                               const Schema& columns) {
  const auto named = [](std::string_view name) {
    return fmt::format("{}{}", IsAvroName(name) ? "" : "_", name);
  };
  Json record = {{"type", "record"}, {"name", named(table)}, {"namespace", named(database)}};
  int records = 0;
  ARROW_ASSIGN_OR_RAISE(record["fields"], HiveFields(columns, records));
  return Dumped(record);
}

std::string RecordName(const Avro::Import& import) {
  return NameFor(import.class_name.substr(import.class_name.rfind('.') + 1));
}

Result<std::string> SqoopSchema(const Avro::Import& import, const Schema& columns) {
  const std::string& name = import.class_name;
  const size_t dot = name.rfind('.');
  const std::string source = import.table.empty() ? "QueryResult" : import.table;
  Json record = {{"type", "record"}, {"name", RecordName(import)}};
  if (dot != name.npos) record["namespace"] = name.substr(0, dot);
  record["doc"] = "Sqoop import of " + source;
  FieldNames names;
  for (const Column& column : columns) {
    if (IsNested(column.type.kind)) {
      return Error("column {} is {}, which an import's Avro cannot hold; leave it out", column.name,
                   TypeName(column));
    }
    const std::string field = (import.native_types ? NameFor : SqoopFieldName)(column.name);
    ARROW_RETURN_NOT_OK(names.Add(field, column.name));
    Json described = FieldJson(field, SqoopJson(column, import));
    described["columnName"] = column.name;
    described["sqlType"] = std::to_string(JdbcTypeOf(column).number);
    record["fields"].push_back(std::move(described));
  }
  record["tableName"] = source;
  return Dumped(record);
}

std::string Compacted(std::string_view schema) { return Dumped(Parsed(schema)); }

std::string Indented(std::string_view schema) { return LaidOut(Parsed(schema), "\n"); }

}  // namespace ladle::avro

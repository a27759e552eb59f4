#include "files/parquet/flat_type.h"

#include <utility>

#include <arrow/extension/uuid.h>
#include <arrow/type.h>

namespace ladle {

bool IsUuid(const arrow::DataType& type) { return type.Equals(arrow::extension::uuid()); }

std::optional<Type> FlatTypeOf(const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::BOOL:
      return Type::Of(Kind::kBoolean);
    case arrow::Type::INT8:
      return Type::Of(Kind::kInt8);
    case arrow::Type::UINT8:
    case arrow::Type::INT16:
      return Type::Of(Kind::kInt16);
    case arrow::Type::UINT16:
    case arrow::Type::INT32:
      return Type::Of(Kind::kInt32);
    case arrow::Type::UINT32:
    case arrow::Type::INT64:
      return Type::Of(Kind::kInt64);
    case arrow::Type::UINT64:
      return Type::Of(Kind::kUInt64);
    case arrow::Type::HALF_FLOAT:
    case arrow::Type::FLOAT:
      return Type::Of(Kind::kFloat);
    case arrow::Type::DOUBLE:
      return Type::Of(Kind::kDouble);
    case arrow::Type::DECIMAL128: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(type);
      return Type::Decimal(decimal.precision(), decimal.scale());
    }
    case arrow::Type::DECIMAL256:
      return Type::Of(Kind::kNumeric);
    case arrow::Type::EXTENSION:
      if (IsUuid(type)) return Type::Of(Kind::kString);
      return FlatTypeOf(*static_cast<const arrow::ExtensionType&>(type).storage_type());
    case arrow::Type::STRING:
      return Type::Of(Kind::kString);
    case arrow::Type::BINARY:
    case arrow::Type::FIXED_SIZE_BINARY:
      return Type::Of(Kind::kBinary);
    case arrow::Type::DATE32:
      return Type::Of(Kind::kDate);
    case arrow::Type::TIME32:
    case arrow::Type::TIME64:
      return Type::Of(Kind::kTime);
    case arrow::Type::TIMESTAMP:
      return Type::Of(static_cast<const arrow::TimestampType&>(type).timezone().empty()
                          ? Kind::kTimestamp
                          : Kind::kInstant);
    default:
      return std::nullopt;
  }
}

std::optional<Type> TypeOf(const arrow::DataType& type, Kind int96) {
  if (type.Equals(arrow::timestamp(arrow::TimeUnit::SECOND))) return Type::Of(int96);
  if (type.id() == arrow::Type::NA) return Type::Of(Kind::kString);
  const bool is_map = type.id() == arrow::Type::MAP;
  if (!is_map && type.id() != arrow::Type::LIST && type.id() != arrow::Type::STRUCT)
    return FlatTypeOf(type);
  Schema parts;
  for (const auto& field : is_map ? type.field(0)->type()->fields() : type.fields()) {
    std::optional<Type> part = TypeOf(*field->type(), int96);
    if (!part) return std::nullopt;
    parts.push_back({.name = field->name(), .type = std::move(*part)});
  }
  if (type.id() == arrow::Type::STRUCT) return Type::Struct(std::move(parts));
  return is_map ? Type::Map(parts[0].type, parts[1].type) : Type::List(parts[0].type);
}

}  // namespace ladle

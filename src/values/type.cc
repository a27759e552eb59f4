#include "values/type.h"

#include <algorithm>
#include <array>

#include <arrow/type.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/strings.h"
#include "values/interval.h"

namespace ladle {
namespace {

// In the order of Kind.
constexpr auto kKindNames = std::to_array<std::string_view>({
    "void",
    "boolean",
    "tinyint",
    "smallint",
    "int",
    "bigint",
    "bigint unsigned",
    "float",
    "double",
    "decimal",
    "numeric",
    "string",
    "binary",
    "date",
    "time",
    "timestamp",
    "timestamp with local time zone",
    "array",
    "map",
    "struct",
});

arrow::FieldVector ToFields(const std::vector<Column>& columns) {
  arrow::FieldVector fields;
  for (const Column& column : columns) {
    fields.push_back(arrow::field(column.name, ToArrow(column.type)));
  }
  return fields;
}

}  // namespace

Type Type::Of(Kind kind) {
  return {.kind = kind, .scale = IsTemporal(kind) && kind != Kind::kDate ? kMaxFractionDigits : 0};
}

Type Type::Decimal(int precision, int scale) {
  return {.kind = Kind::kDecimal, .precision = precision, .scale = scale};
}

Type Type::List(Type element) {
  return {.kind = Kind::kList, .children = {{.name = "element", .type = std::move(element)}}};
}

Type Type::Map(Type key, Type value) {
  return {.kind = Kind::kMap,
          .children = {{.name = "key", .type = std::move(key)},
                       {.name = "value", .type = std::move(value)}}};
}

Type Type::Struct(std::vector<Column> fields) {
  return {.kind = Kind::kStruct, .children = std::move(fields)};
}

bool Type::operator==(const Type& other) const = default;

std::string ToString(const Type& type) {
  const std::string_view name = kKindNames[static_cast<size_t>(type.kind)];
  if (type.kind == Kind::kDecimal) {
    return fmt::format("{}({},{})", name, type.precision, type.scale);
  }
  if (type.kind == Kind::kString && type.length > 0) {
    return fmt::format("{}({})", type.padded ? "char" : "varchar", type.length);
  }
  if (const Interval counts = IntervalOf(type); counts != Interval::kNone) {
    return counts == Interval::kMonths ? "interval_year_month" : "interval_day_time";
  }
  if (!IsNested(type.kind)) return std::string(name);
  std::vector<std::string> children;
  children.reserve(type.children.size());
  for (const Column& child : type.children) {
    children.push_back((type.kind == Kind::kStruct ? child.name + ":" : "") + ToString(child.type));
  }
  return fmt::format("{}<{}>", name, fmt::join(children, ","));
}

std::string TypeName(const Column& column) {
  return column.declared.empty() ? ToString(column.type) : column.declared;
}

std::optional<size_t> FindColumn(const Schema& schema, std::string_view name) {
  auto found = std::ranges::find(schema, name, &Column::name);
  if (found == schema.end()) {
    found = std::ranges::find_if(
        schema, [&](const Column& column) { return EqualsIgnoringCase(column.name, name); });
  }
  if (found == schema.end()) return std::nullopt;
  return found - schema.begin();
}

std::shared_ptr<arrow::DataType> ToArrow(const Type& type) {
  switch (type.kind) {
    case Kind::kNull:
      return arrow::null();
    case Kind::kBoolean:
      return arrow::boolean();
    case Kind::kInt8:
      return arrow::int8();
    case Kind::kInt16:
      return arrow::int16();
    case Kind::kInt32:
      return arrow::int32();
    case Kind::kInt64:
      return arrow::int64();
    case Kind::kUInt64:
      return arrow::uint64();
    case Kind::kFloat:
      return arrow::float32();
    case Kind::kDouble:
      return arrow::float64();
    case Kind::kDecimal:
      return arrow::decimal128(type.precision, type.scale);
    case Kind::kNumeric:
    case Kind::kString:
      return arrow::utf8();
    case Kind::kBinary:
      return arrow::binary();
    case Kind::kDate:
      return arrow::date32();
    case Kind::kTime:
      return arrow::duration(arrow::TimeUnit::MICRO);
    case Kind::kTimestamp:
      return arrow::timestamp(arrow::TimeUnit::MICRO);
    case Kind::kInstant:
      return arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
    case Kind::kList:
      return arrow::list(ToFields(type.children)[0]);
    case Kind::kMap:
      return arrow::map(ToArrow(type.children[0].type), ToArrow(type.children[1].type));
    case Kind::kStruct:
      return arrow::struct_(ToFields(type.children));
  }
  return nullptr;
}

std::shared_ptr<arrow::Schema> ToArrow(const Schema& schema) {
  return arrow::schema(ToFields(schema));
}

}  // namespace ladle

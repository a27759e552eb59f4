#include "sql/postgres/types.h"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/format.h>

#include "values/datetime.h"

namespace ladle::postgres {
namespace {

// The modifiers of text and numerics count a length word too.
constexpr int kModifierBias = 4;
constexpr int64_t kUnlimited = std::numeric_limits<int32_t>::max();

struct Mapping {
  TypeId id;
  Kind kind;
  bool binary;
  int64_t display_size;  // For times, without the fraction.
};

constexpr auto kMappings = std::to_array<Mapping>({
    {TypeId::kBool, Kind::kBoolean, true, 1},
    {TypeId::kInt2, Kind::kInt16, true, 6},
    {TypeId::kInt4, Kind::kInt32, true, 11},
    {TypeId::kInt8, Kind::kInt64, true, 20},
    {TypeId::kOid, Kind::kInt64, false, 10},
    {TypeId::kFloat4, Kind::kFloat, true, 15},
    {TypeId::kFloat8, Kind::kDouble, true, 25},
    {TypeId::kNumeric, Kind::kDecimal, true, 131'089},
    {TypeId::kMoney, Kind::kDecimal, false, kUnlimited},
    {TypeId::kText, Kind::kString, true, kUnlimited},
    {TypeId::kVarchar, Kind::kString, true, kUnlimited},
    {TypeId::kBpchar, Kind::kString, true, kUnlimited},
    {TypeId::kName, Kind::kString, true, kUnlimited},
    {TypeId::kChar, Kind::kString, false, 1},
    {TypeId::kBytea, Kind::kBinary, true, kUnlimited},
    {TypeId::kDate, Kind::kDate, true, 13},
    {TypeId::kTime, Kind::kTime, true, 8},
    {TypeId::kTimeTz, Kind::kTime, false, 14},
    {TypeId::kTimestamp, Kind::kTimestamp, true, 22},
    {TypeId::kTimestampTz, Kind::kInstant, true, 28},
    {TypeId::kInterval, Kind::kString, false, 49},
});

struct Array {
  uint32_t oid;
  TypeId element;
};

// The JDBC driver gives an array the display size of one element. These are the narrow ones.
constexpr auto kArrays = std::to_array<Array>({{1000, TypeId::kBool},
                                               {1002, TypeId::kChar},
                                               {1005, TypeId::kInt2},
                                               {1007, TypeId::kInt4},
                                               {1014, TypeId::kBpchar},
                                               {1015, TypeId::kVarchar},
                                               {1021, TypeId::kFloat4},
                                               {1028, TypeId::kOid},
                                               {1182, TypeId::kDate},
                                               {1183, TypeId::kTime},
                                               {1231, TypeId::kNumeric},
                                               {1270, TypeId::kTimeTz},
                                               {1561, TypeId::kBit},
                                               {1563, TypeId::kVarbit}});

// Every other type travels as the server's text.
Mapping MappingOf(TypeId id) {
  const auto* found = std::ranges::find(kMappings, id, &Mapping::id);
  return found != kMappings.end() ? *found : Mapping{id, Kind::kString, false, kUnlimited};
}

int DeclaredPrecision(int modifier) { return (modifier - kModifierBias) >> 16; }

Type NumericType(const NativeType& native) {
  if (native.modifier < 0) return Type::Of(Kind::kNumeric);
  const int precision = DeclaredPrecision(native.modifier);
  const int scale = DeclaredScale(native);
  const bool fits = scale >= 0 && scale <= precision && precision <= kMaxPrecision;
  return fits ? Type::Decimal(precision, scale) : Type::Of(Kind::kNumeric);
}

Type TypeOf(const NativeType& native) {
  constexpr int kMoneyDigits = 19;
  constexpr int kNameBytes = 63;
  if (native.id == TypeId::kNumeric) return NumericType(native);
  if (native.id == TypeId::kMoney) return Type::Decimal(kMoneyDigits, native.money.scale);
  if (native.id == TypeId::kBit && native.modifier == 1) return Type::Of(Kind::kBoolean);
  Type type = Type::Of(MappingOf(native.id).kind);
  if (native.id == TypeId::kName) type.length = kNameBytes;
  if (native.id == TypeId::kChar) type.length = 1;
  if (native.modifier < 0) return type;
  if (IsTemporal(type.kind)) type.scale = native.modifier;
  if (native.id == TypeId::kVarchar || native.id == TypeId::kBpchar) {
    type.length = native.modifier - kModifierBias;
    type.padded = native.id == TypeId::kBpchar;
  }
  return type;
}

}  // namespace

SqlColumn MakeColumn(std::string name, std::string declared, NativeType native) {
  SqlColumn column;
  column.name = std::move(name);
  column.declared = std::move(declared);
  column.type = TypeOf(native);
  if (native.id == TypeId::kMoney) column.sqoop_kind = Kind::kDouble;
  column.comparable =
      MappingOf(native.id).binary || native.id == TypeId::kOid || native.id == TypeId::kUuid;
  column.native = std::move(native);
  return column;
}

const NativeType& NativeOf(const SqlColumn& column) {
  static const NativeType bigint;
  const auto* native = std::any_cast<NativeType>(&column.native);
  return native != nullptr ? *native : bigint;
}

// Eleven bits, with a sign.
int DeclaredScale(const NativeType& numeric) {
  return (((numeric.modifier - kModifierBias) & 0x7FF) ^ 0x400) - 0x400;
}

bool HasBinaryForm(const SqlColumn& column) {
  const Mapping mapping = MappingOf(NativeOf(column).id);
  return mapping.binary && mapping.kind == column.type.kind;
}

std::string InBinaryForm(const SqlColumn& column, const std::string& value) {
  if (HasBinaryForm(column)) return value;
  switch (column.type.kind) {
    case Kind::kBoolean:
      return fmt::format("({} = B'1')", value);
    case Kind::kInt64:
      return value + "::bigint";
    case Kind::kDecimal:
      if (NativeOf(column).id != TypeId::kMoney) return value + "::numeric";
      // In old releases a cast drops the cents of a large sum.
      return fmt::format("(('x' || encode(cash_send({}), 'hex'))::bit(64)::bigint * 1e-{})", value,
                         NativeOf(column).money.scale);
    case Kind::kTime:
      // As in Sqoop, the session's clock on the first day of 1970. That would hide 24:00:00.
      return fmt::format(
          "CASE {0}::time WHEN '24:00' THEN {0}::time ELSE (DATE '1970-01-01' + {0})::time END",
          value);
    default:
      // A cast to text gives other words for some types, and IS NOT NULL looks inside a row.
      return fmt::format("CASE WHEN {0} IS DISTINCT FROM NULL THEN pg_catalog.concat({0}) END",
                         value);
  }
}

std::string OffsetText(int64_t micros) {
  const int64_t seconds = std::abs(micros) / kMicrosPerSecond;
  return fmt::format("{}{:02}:{:02}:{:02}", micros < 0 ? '-' : '+', seconds / 3600,
                     seconds / 60 % 60, seconds % 60);
}

int64_t DisplaySize(TypeId id, int modifier) {
  const auto* array = std::ranges::find(kArrays, static_cast<uint32_t>(id), &Array::oid);
  if (array != kArrays.end()) id = array->element;
  const Mapping mapping = MappingOf(id);
  if (IsTemporal(mapping.kind) && id != TypeId::kDate && modifier != 0) {
    return mapping.display_size + 1 + (modifier < 0 ? kMaxFractionDigits : std::max(modifier, 2));
  }
  if (modifier < 0) return mapping.display_size;
  switch (id) {
    case TypeId::kVarchar:
    case TypeId::kBpchar:
      return modifier - kModifierBias;
    case TypeId::kBit:
    case TypeId::kVarbit:
      return modifier;
    case TypeId::kNumeric:
      return 1 + DeclaredPrecision(modifier) + (DeclaredScale({.modifier = modifier}) != 0 ? 1 : 0);
    default:
      return mapping.display_size;
  }
}

}  // namespace ladle::postgres

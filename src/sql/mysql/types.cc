#include "sql/mysql/types.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/strings.h"
#include "sql/mysql/wire.h"
#include "values/decimal.h"
#include "values/numbers.h"

namespace ladle::mysql {
namespace {

// A header has this many decimals, or more, where their number is not fixed.
constexpr unsigned kAnyDecimals = 31;
// Up to this width, the bytes of a BIT are never those of digits.
constexpr int kMostUnambiguousBits = 5;
constexpr auto kVectorType = static_cast<enum_field_types>(242);

struct Spelling {
  std::string_view name;
  std::optional<enum_field_types> in_header;
  Family family;
  int bits = 0;
};

constexpr Spelling kSpellings[] = {
    {"tinyint", MYSQL_TYPE_TINY, Family::kInteger, 8},
    {"smallint", MYSQL_TYPE_SHORT, Family::kInteger, 16},
    {"mediumint", MYSQL_TYPE_INT24, Family::kInteger, 24},
    {"int", MYSQL_TYPE_LONG, Family::kInteger, 32},
    {"bigint", MYSQL_TYPE_LONGLONG, Family::kInteger, 64},
    {"year", MYSQL_TYPE_YEAR, Family::kYear, 16},
    {"bit", MYSQL_TYPE_BIT, Family::kBit},
    {"decimal", MYSQL_TYPE_NEWDECIMAL, Family::kDecimal},
    {"decimal", MYSQL_TYPE_DECIMAL, Family::kDecimal},
    {"float", MYSQL_TYPE_FLOAT, Family::kFloat},
    {"double", MYSQL_TYPE_DOUBLE, Family::kDouble},
    {"date", MYSQL_TYPE_DATE, Family::kDate},
    {"date", MYSQL_TYPE_NEWDATE, Family::kDate},
    {"time", MYSQL_TYPE_TIME, Family::kTime},
    {"datetime", MYSQL_TYPE_DATETIME, Family::kDateTime},
    {"timestamp", MYSQL_TYPE_TIMESTAMP, Family::kTimestamp},
    {"char", {}, Family::kText},
    {"varchar", {}, Family::kText},
    {"tinytext", {}, Family::kText},
    {"text", {}, Family::kText},
    {"mediumtext", {}, Family::kText},
    {"longtext", {}, Family::kText},
    {"null", MYSQL_TYPE_NULL, Family::kText},
    {"enum", {}, Family::kEnum},
    {"set", {}, Family::kSet},
    {"binary", {}, Family::kBinary},
    {"varbinary", {}, Family::kBinary},
    {"tinyblob", {}, Family::kBinary},
    {"blob", {}, Family::kBinary},
    {"mediumblob", {}, Family::kBinary},
    {"longblob", {}, Family::kBinary},
    {"json", MYSQL_TYPE_JSON, Family::kOpaqueText},
    {"geometry", MYSQL_TYPE_GEOMETRY, Family::kOpaqueBinary},
    {"point", {}, Family::kOpaqueBinary},
    {"linestring", {}, Family::kOpaqueBinary},
    {"polygon", {}, Family::kOpaqueBinary},
    {"multipoint", {}, Family::kOpaqueBinary},
    {"multilinestring", {}, Family::kOpaqueBinary},
    {"multipolygon", {}, Family::kOpaqueBinary},
    {"geomcollection", {}, Family::kOpaqueBinary},
    {"geometrycollection", {}, Family::kOpaqueBinary},
    {"vector", kVectorType, Family::kOpaqueBinary},
};

// Reads 'a','b''c','d\\e') and ignores what follows.
std::vector<std::string> ParseMembers(std::string_view text) {
  std::vector<std::string> members;
  for (size_t i = 0; i < text.size() && text[i] == '\''; i += 2) {
    std::string& member = members.emplace_back();
    for (++i; i + 1 < text.size() && (text[i] != '\'' || text[i + 1] == '\''); ++i) {
      const bool escaped = text[i] == '\\';
      if (escaped || text[i] == '\'') ++i;
      const size_t code = escaped ? std::string_view("0nr").find(text[i]) : std::string_view::npos;
      member += code == std::string_view::npos ? text[i] : "\0\n\r"[code];
    }
  }
  return members;
}

Kind IntegerKind(int bits, bool is_unsigned) {
  const int signed_bits = bits + (is_unsigned ? 1 : 0);
  if (signed_bits <= 8) return Kind::kInt8;
  if (signed_bits <= 16) return Kind::kInt16;
  if (signed_bits <= 32) return Kind::kInt32;
  return signed_bits <= 64 ? Kind::kInt64 : Kind::kUInt64;
}

Type LogicalType(const NativeType& type) {
  const int scale = type.scale.value_or(0);
  switch (type.family) {
    case Family::kInteger:
    case Family::kBit:
      return Type::Of(IntegerKind(type.bits, type.is_unsigned));
    case Family::kYear:
      return Type::Of(Kind::kInt16);
    case Family::kDecimal:
      if (type.length > kMaxPrecision || !type.scale || scale < 0 || scale > kMaxPrecision)
        return Type::Of(Kind::kNumeric);
      return Type::Decimal(std::max({static_cast<int>(type.length), scale, 1}), scale);
    case Family::kFloat:
      return Type::Of(Kind::kFloat);
    case Family::kDouble:
      return Type::Of(Kind::kDouble);
    case Family::kDate:
      return Type::Of(Kind::kDate);
    case Family::kTime:
      return {.kind = Kind::kTime, .scale = scale};
    case Family::kDateTime:
    case Family::kTimestamp:
      return {.kind = Kind::kTimestamp, .scale = scale};
    case Family::kText:
      return {.kind = Kind::kString, .length = type.length, .padded = type.padded};
    case Family::kBinary:
      return {.kind = Kind::kBinary, .length = type.length};
    case Family::kOpaqueBinary:
      return Type::Of(Kind::kBinary);
    default:
      return Type::Of(Kind::kString);
  }
}

// An ENUM or SET sorts by position and compares as text; a TIMESTAMP repeats an hour in autumn.
bool IsComparable(Family family) {
  constexpr Family kComparable[] = {Family::kInteger, Family::kYear,     Family::kDecimal,
                                    Family::kDouble,  Family::kDate,     Family::kTime,
                                    Family::kText,    Family::kDateTime, Family::kBinary};
  return std::ranges::count(kComparable, family) != 0;
}

}  // namespace

std::string_view BareTypeName(const MYSQL_FIELD& field) {
  const auto* spelling = std::ranges::find(kSpellings, field.type, &Spelling::in_header);
  if (spelling != std::end(kSpellings)) return spelling->name;
  if ((field.flags & ENUM_FLAG) != 0) return "enum";
  if ((field.flags & SET_FLAG) != 0) return "set";
  const bool is_binary = field.charsetnr == kBinaryCollation;
  if (field.type == MYSQL_TYPE_STRING) return is_binary ? "binary" : "char";
  const bool is_long =
      field.type >= MYSQL_TYPE_TINY_BLOB && field.type <= MYSQL_TYPE_BLOB && field.length > 255;
  if (is_long) return is_binary ? "blob" : "text";
  return is_binary ? "varbinary" : "varchar";
}

NativeType TypeOfField(const MYSQL_FIELD& field) {
  NativeType type{.is_unsigned = (field.flags & UNSIGNED_FLAG) != 0,
                  .zerofill = (field.flags & ZEROFILL_FLAG) != 0};
  const auto* spelling = std::ranges::find(kSpellings, field.type, &Spelling::in_header);
  if (spelling == std::end(kSpellings)) {
    if (field.charsetnr == kBinaryCollation) type.family = Family::kBinary;
    if ((field.flags & ENUM_FLAG) != 0) type.family = Family::kEnum;
    if ((field.flags & SET_FLAG) != 0) type.family = Family::kSet;
    return type;
  }
  type.family = spelling->family;
  type.bits = spelling->bits;
  type.length = static_cast<int64_t>(field.length);
  const auto decimals = static_cast<int>(field.decimals);
  switch (type.family) {
    case Family::kBit:
      type.bits = static_cast<int>(std::clamp<int64_t>(type.length, 1, 64));
      type.is_unsigned = true;
      break;
    case Family::kDecimal:
      // The header counts the sign and the point.
      type.length -= (type.is_unsigned ? 0 : 1) + (decimals > 0 ? 1 : 0);
      if (decimals <= kMaxPrecision) type.scale = decimals;
      break;
    case Family::kFloat:
    case Family::kDouble:
      if (field.decimals < kAnyDecimals) type.scale = decimals;
      break;
    default:
      type.scale = std::min(decimals, kMaxFractionDigits);
  }
  return type;
}

bool IsAmbiguousBit(const MYSQL_FIELD& field) {
  const bool computed = field.org_table_length == 0 || (field.flags & BINARY_FLAG) != 0;
  return field.type == MYSQL_TYPE_BIT && field.length > kMostUnambiguousBits && computed;
}

uint64_t BitValue(const NativeType& type, std::string_view sent) {
  const bool digits = type.bits <= kMostUnambiguousBits && !sent.empty() && sent[0] >= '0';
  return digits ? ParseUnsigned(sent).value_or(0) : BigEndian(sent);
}

std::string_view WithoutZerofill(std::string_view number) {
  while (number.size() > 1 && number[0] == '0' && number[1] != '.') number.remove_prefix(1);
  return number;
}

NativeType ParseColumnType(std::string_view text) {
  const std::string name = ToLower(text.substr(0, text.find_first_of("( ")));
  const auto* spelling = std::ranges::find(kSpellings, name, &Spelling::name);
  if (spelling == std::end(kSpellings)) return {.family = Family::kOpaqueText};
  NativeType type{.family = spelling->family,
                  .bits = spelling->bits,
                  .padded = name == "char" || name == "binary"};
  text.remove_prefix(name.size());
  if (type.family == Family::kEnum || type.family == Family::kSet) {
    if (!text.empty()) type.members = ParseMembers(text.substr(1));
    std::ranges::sort(type.members);
    return type;
  }
  type.is_unsigned = text.find("unsigned") != std::string_view::npos;
  type.zerofill = text.find("zerofill") != std::string_view::npos;
  if (text.starts_with('(')) {
    const auto numbers = SplitOn(text.substr(1, text.find(')') - 1), ',');
    type.length = ParseInteger(numbers[0]).value_or(0);
    if (numbers.size() > 1) type.scale = static_cast<int>(ParseInteger(numbers[1]).value_or(0));
  }
  if (type.family == Family::kBit) {
    type.bits = static_cast<int>(std::clamp<int64_t>(type.length, 0, 64));
    type.is_unsigned = true;
  } else if (type.family >= Family::kTime && type.family <= Family::kTimestamp) {
    type.scale = static_cast<int>(std::clamp<int64_t>(type.length, 0, kMaxFractionDigits));
  }
  return type;
}

SqlColumn MakeColumn(std::string name, NativeType type, bool tinyint1_is_boolean) {
  SqlColumn column;
  column.name = std::move(name);
  column.type = LogicalType(type);
  const bool is_tinyint1 =
      type.family == Family::kInteger && type.bits == 8 && type.length == 1 && !type.is_unsigned;
  if (type.family == Family::kBit || (is_tinyint1 && tinyint1_is_boolean)) {
    column.sqoop_kind = Kind::kBoolean;
  } else if (column.type.kind == Kind::kUInt64 || (type.bits == 24 && type.is_unsigned)) {
    column.sqoop_kind = Kind::kInt64;
  }
  column.comparable = IsComparable(type.family) && !(type.family == Family::kDouble && type.scale);
  column.native = std::move(type);
  return column;
}

double RoundToScale(double value, int scale) {
  // Both the power and the whole number are exact here, so their quotient is the nearest double.
  if (constexpr int kExactPowers = 18; scale <= kExactPowers) {
    const auto power = static_cast<double>(static_cast<int64_t>(kPowersOfTen[scale]));
    const double whole = std::rint(value * power);
    if (std::abs(whole) < 1e14 && std::abs(value * power - whole) < 0.25) return whole / power;
  }
  std::array<char, 400> text;
  const char* end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed, scale).ptr;
  std::from_chars(text.data(), end, value);
  return value;
}

}  // namespace ladle::mysql

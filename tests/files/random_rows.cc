#include "tests/files/random_rows.h"

#include <arrow/array.h>
#include <arrow/json/from_string.h>
#include <fmt/ranges.h>

#include "tests/files/text_folder.h"
#include "values/datetime.h"
#include "values/decimal.h"

namespace ladle {
namespace {

// A value of the type, as JSON.
std::string RandomValue(Random& random, const Type& type, uint64_t null_percent) {
  if (random() % 100 < null_percent) return "null";
  const int64_t number = static_cast<int64_t>(random()) >> (random() % 2 == 0 ? 0 : random() % 64);
  std::vector<std::string> parts;
  const auto part = [&](size_t i) {
    return RandomValue(random, type.children[i].type, null_percent);
  };
  switch (type.kind) {
    case Kind::kBoolean:
      return number < 0 ? "true" : "false";
    case Kind::kDecimal: {
      std::array<char, 64> text{};
      const Int128 value = Int128{number} * random() % kPowersOfTen[type.precision];
      return '"' + std::string(text.data(), PrintDecimal(text.data(), value, type.scale)) + '"';
    }
    case Kind::kString:
    case Kind::kBinary:
      return random() % 4 == 0 ? R"("")" : fmt::format(R"("{}é")", number % 1'000'000);
    case Kind::kDate:
      return std::to_string(number % kFirstDate);
    case Kind::kTimestamp: {
      const int64_t micros = number % (kFirstDate * kMicrosPerDay);
      return std::to_string(micros < 0 && micros > -kMicrosPerSecond ? 0 : micros);
    }
    case Kind::kStruct:
      return fmt::format("[{},{}]", part(0), part(1));
    case Kind::kList:
    case Kind::kMap:
      for (uint64_t key = random() % 4; key > 0; --key) {
        parts.push_back(type.kind == Kind::kMap ? fmt::format("[{},{}]", key, part(1)) : part(0));
      }
      return fmt::format("[{}]", fmt::join(parts, ","));
    default:
      return std::to_string(number >> (64 - ToArrow(type)->bit_width()));
  }
}

}  // namespace

Type RandomType(Random& random, int depth) {
  constexpr auto kKinds = std::to_array(
      {Kind::kBoolean, Kind::kInt8, Kind::kInt16, Kind::kInt32, Kind::kInt64, Kind::kFloat,
       Kind::kDouble, Kind::kDecimal, Kind::kDecimal, Kind::kString, Kind::kString, Kind::kBinary,
       Kind::kDate, Kind::kTimestamp, Kind::kList, Kind::kMap, Kind::kStruct, Kind::kStruct});
  const auto part = [&] { return RandomType(random, depth - 1); };
  switch (const Kind kind = kKinds[random() % (kKinds.size() - (depth > 0 ? 0 : 4))]) {
    case Kind::kDecimal: {
      const int precision = 1 + random() % kMaxPrecision;
      return Type::Decimal(precision, random() % (precision + 1));
    }
    case Kind::kString:
      return random() % 2 == 0 ? Type::Of(kind)
                               : Type{.kind = kind, .length = 9, .padded = random() % 2 == 0};
    case Kind::kList:
      return Type::List(part());
    case Kind::kMap:
      return Type::Map(Type::Of(Kind::kInt32), part());
    case Kind::kStruct:
      return Type::Struct(ColumnsOf({part(), part()}));
    default:
      return Type::Of(kind);
  }
}

Batch RandomBatch(Random& random, const Schema& schema, int64_t rows) {
  arrow::ArrayVector columns;
  for (const Column& column : schema) {
    const uint64_t null_percent = std::array{0, 0, 10, 50, 100}[random() % 5];
    std::vector<std::string> values(rows);
    for (std::string& value : values) value = RandomValue(random, column.type, null_percent);
    columns.push_back(Must(arrow::json::ArrayFromJSONString(
        ToArrow(column.type), fmt::format("[{}]", fmt::join(values, ",")))));
  }
  return arrow::RecordBatch::Make(ToArrow(schema), rows, columns);
}

}  // namespace ladle

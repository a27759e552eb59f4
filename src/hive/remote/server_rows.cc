#include "hive/remote/server_rows.h"

#include <algorithm>
#include <array>

#include "values/numbers.h"

namespace ladle::hive {
namespace {

using thrift::Value;

// By TTypeId.
Kind KindOf(int64_t id) {
  constexpr auto kFirst =
      std::to_array({Kind::kBoolean, Kind::kInt8, Kind::kInt16, Kind::kInt32, Kind::kInt64,
                     Kind::kFloat, Kind::kDouble, Kind::kString, Kind::kTimestamp, Kind::kBinary});
  if (id >= 0 && id < std::ssize(kFirst)) return kFirst[id];
  return id == 15 ? Kind::kDecimal : id == 17 ? Kind::kDate : Kind::kString;
}

// Of a TPrimitiveTypeEntry.
Type TypeOf(const Value& entry) {
  Type type = Type::Of(entry.present() ? KindOf(entry[1].integer()) : Kind::kString);
  const std::span<const Value> qualifiers = entry[2][1].items();
  for (size_t i = 0; type.kind == Kind::kDecimal && i + 1 < qualifiers.size(); i += 2) {
    const auto number = static_cast<int>(qualifiers[i + 1][1].integer());
    if (qualifiers[i].text() == "precision") type.precision = number;
    if (qualifiers[i].text() == "scale") type.scale = number;
  }
  const bool is_held = type.precision >= 1 && type.precision <= kMaxPrecision && type.scale >= 0 &&
                       type.scale <= type.precision;
  return type.kind == Kind::kDecimal && !is_held ? Type::Of(Kind::kNumeric) : type;
}

// Of a TColumn: a union, by type, of values and their nulls.
TextColumn TextsOf(Value& column) {
  if (column.fields().empty()) return {};
  Value& typed = column.Edit(column.fields()[0].number);
  TextColumn result = {.nulls = typed[2].text()};
  Value& values = typed.Edit(1);
  if (auto* texts = std::get_if<thrift::Texts>(&values.content)) result.texts = std::move(*texts);
  char room[kPrintRoom];
  for (const double real : values.reals()) result.texts.Add({room, PrintFloating(room, real)});
  for (const int64_t integer : values.integers()) {
    if (values.element_type == thrift::Type::kBool) {
      result.texts.Add(integer != 0 ? "true" : "false");
    } else {
      result.texts.Add({room, PrintInteger(room, integer)});
    }
  }
  return result;
}

}  // namespace

void TextColumn::Add(std::optional<std::string_view> value) {
  if (!value) {
    nulls.resize(size() / 8 + 1);
    nulls.back() = static_cast<char>(nulls.back() | 1 << size() % 8);
  }
  texts.Add(value.value_or(""));
}

Schema ColumnsOf(const Value& schema) {
  Schema columns;
  for (const Value& column : schema[1].items()) {
    const std::span<const Value> entries = column[2][1].items();
    columns.push_back(
        {.name = column[1].text(), .type = TypeOf(entries.empty() ? Value() : entries[0][1])});
  }
  return columns;
}

Result<TextRows> RowsOf(Value row_set, size_t columns) {
  if (!row_set[4].text().empty()) {
    return Error(
        "the server packs its rows in a way that Ladle does not read; "
        "set hive.server2.thrift.resultset.serialize.in.tasks=false");
  }
  if (!row_set[2].items().empty()) return Error("the server is older than Hive 0.13");
  if (row_set[3].items().empty()) return TextRows(columns);
  TextRows rows;
  for (Value& column : std::get<std::vector<Value>>(row_set.Edit(3).content))
    rows.push_back(TextsOf(column));
  const auto is_whole = [&](const TextColumn& column) { return column.size() == CountRows(rows); };
  if (rows.size() != columns || !std::ranges::all_of(rows, is_whole))
    return Status::IOError("the server's rows do not fit the columns that it described");
  return rows;
}

}  // namespace ladle::hive

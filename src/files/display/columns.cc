// Parquet and ORC, with a JSON object for each row.
#include <numeric>

#include <arrow/array.h>

#include "files/display/formats.h"
#include "files/orc/decoder.h"
#include "files/orc/library.h"
#include "files/parquet/flat_type.h"
#include "files/parquet/reader.h"
#include "values/printer.h"

namespace ladle::display {
namespace {

void AppendValue(const Type& type, const arrow::Array& array, int64_t row, std::string& out);

void AppendFlat(const Type& type, const ColumnView& column, int64_t row, std::string& out) {
  if (type.kind == Kind::kString) {
    AppendJsonString(column.Bytes(row), out);
  } else if (type.kind == Kind::kBinary) {
    AppendJsonBytes(column.Bytes(row), out);
  } else if (IsTemporal(type.kind)) {
    AppendJsonString(ValueText(type, column, row) + (type.kind == Kind::kInstant ? "Z" : ""), out);
  } else {
    AppendJsonNumber(ValueText(type, column, row), out);
  }
}

void AppendObject(const Schema& fields, const arrow::ArrayVector& arrays, int64_t row,
                  std::string& out) {
  out += '{';
  for (size_t i = 0; i < fields.size(); ++i) {
    if (i > 0) out += ',';
    AppendJsonString(fields[i].name, out);
    out += ':';
    AppendValue(fields[i].type, *arrays[i], row, out);
  }
  out += '}';
}

void AppendItems(const Type& type, const arrow::ListArray& list, int64_t row, std::string& out) {
  const bool is_map = type.kind == Kind::kMap;
  out += is_map ? '{' : '[';
  for (int64_t item = list.value_offset(row); item < list.value_offset(row + 1); ++item) {
    if (item > list.value_offset(row)) out += ',';
    if (!is_map) {
      AppendValue(type.children[0].type, *list.values(), item, out);
      continue;
    }
    const auto& map = static_cast<const arrow::MapArray&>(list);
    std::string key;
    AppendValue(type.children[0].type, *map.keys(), item, key);
    if (key.starts_with('"')) {
      out += key;
    } else {
      AppendJsonString(key, out);
    }
    out += ':';
    AppendValue(type.children[1].type, *map.items(), item, out);
  }
  out += is_map ? '}' : ']';
}

void AppendValue(const Type& type, const arrow::Array& array, int64_t row, std::string& out) {
  if (array.IsNull(row)) {
    out += "null";
  } else if (type.kind == Kind::kStruct) {
    AppendObject(type.children, static_cast<const arrow::StructArray&>(array).fields(), row, out);
  } else if (IsNested(type.kind)) {
    AppendItems(type, static_cast<const arrow::ListArray&>(array), row, out);
  } else {
    AppendFlat(type, ColumnView(*array.data()), row, out);
  }
}

Status ShowRows(const DataFile& file, const Format& format, const Schema& columns,
                const TakePiece& take) {
  std::vector<int> all(columns.size());
  std::iota(all.begin(), all.end(), 0);
  ARROW_ASSIGN_OR_RAISE(const auto reader, OpenFileReader({file, 0, file.size}, format, columns,
                                                          std::move(all), Rules()));
  std::string text;
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, reader->Next());
    if (batch == nullptr) return take(text);
    const arrow::ArrayVector& arrays = batch->columns();
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      AppendObject(columns, arrays, row, text);
      text += '\n';
      ARROW_RETURN_NOT_OK(PassOn(text, take));
    }
  }
}

Status Unshowable(const DataFile& file, std::string_view type) {
  return Error("{}: Ladle cannot show all the values of the type {}", file.location.url, type);
}

}  // namespace

Status ShowParquet(const DataFile& file, const TakePiece& take) {
  ARROW_ASSIGN_OR_RAISE(const ParquetFooter footer, ReadParquetFooter(file, TimeZone::Utc()));
  const auto all = arrow::struct_(footer.stored->fields());
  const std::optional<Type> row =
      TypeOf(*all, footer.clocks.int96_zone ? Kind::kInstant : Kind::kTimestamp);
  if (!row) return Unshowable(file, all->ToString());
  return ShowRows(file, Parquet(), row->children, take);
}

Status ShowOrc(const DataFile& file, const TakePiece& take) {
  ARROW_ASSIGN_OR_RAISE(
      const Type row,
      orc_file::Catching(file.location, orc_file::kUnreadable, [&]() -> Result<Type> {
        const auto opened = orc_file::OpenInput(file);
        const std::optional<Type> type = orc_file::TypeOf(opened->getType());
        if (!type) return Unshowable(file, opened->getType().toString());
        return *type;
      }));
  return ShowRows(file, Orc{.by_position = true}, row.children, take);
}

}  // namespace ladle::display

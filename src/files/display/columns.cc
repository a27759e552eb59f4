// Parquet and ORC, with a JSON object for each row.
#include <algorithm>
#include <numeric>

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <parquet/arrow/reader.h>

#include "files/display/formats.h"
#include "files/orc/decoder.h"
#include "files/orc/library.h"
#include "files/parquet/catching.h"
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

// `next` gives null at the end.
Status ShowBatches(const Schema& columns, const std::function<Result<Batch>()>& next,
                   const TakePiece& take) {
  std::string text;
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, next());
    if (batch == nullptr) return take(text);
    const arrow::ArrayVector& arrays = batch->columns();
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      AppendObject(columns, arrays, row, text);
      text += '\n';
      ARROW_RETURN_NOT_OK(PassOn(text, take));
    }
  }
}

Status ShowRows(const DataFile& file, const Format& format, const Schema& columns,
                const TakePiece& take) {
  std::vector<int> all(columns.size());
  std::iota(all.begin(), all.end(), 0);
  ARROW_ASSIGN_OR_RAISE(const auto reader, OpenFileReader({file, 0, file.size}, format, columns,
                                                          std::move(all), Rules()));
  return ShowBatches(columns, [&] { return reader->Next(); }, take);
}

Result<Type> Nest(Kind kind, Schema parts, std::string_view spelling) {
  if (kind == Kind::kStruct) return Type::Struct(std::move(parts));
  if (kind == Kind::kList) return Type::List(parts[0].type);
  if (kind == Kind::kMap) return Type::Map(parts[0].type, parts[1].type);
  return Error("Ladle cannot show values of the type {}", spelling);
}

Result<Type> TypeOf(const orc::Type& stored) {
  if (const std::optional<Type> flat = orc_file::FlatTypeOf(stored)) return *flat;
  const Kind kind = stored.getKind() == orc::STRUCT ? Kind::kStruct
                    : stored.getKind() == orc::LIST ? Kind::kList
                    : stored.getKind() == orc::MAP  ? Kind::kMap
                                                    : Kind::kNull;
  Schema parts =
      kind == Kind::kStruct ? orc_file::FieldsOf(stored) : Schema(stored.getSubtypeCount());
  for (size_t i = 0; i < parts.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(parts[i].type, TypeOf(*stored.getSubtype(i)));
  }
  return Nest(kind, std::move(parts), stored.toString());
}

// Of a part of StoredSchema().
Result<Type> TypeOf(const arrow::DataType& stored, Kind int96) {
  if (stored.Equals(arrow::timestamp(arrow::TimeUnit::SECOND))) return Type::Of(int96);
  if (stored.id() == arrow::Type::NA) return Type::Of(Kind::kNull);
  if (const std::optional<Type> flat = FlatTypeOf(stored)) return *flat;
  const Kind kind = stored.id() == arrow::Type::STRUCT ? Kind::kStruct
                    : stored.id() == arrow::Type::LIST ? Kind::kList
                    : stored.id() == arrow::Type::MAP  ? Kind::kMap
                                                       : Kind::kNull;
  Schema parts;
  for (const auto& field :
       kind == Kind::kMap ? stored.field(0)->type()->fields() : stored.fields()) {
    ARROW_ASSIGN_OR_RAISE(Type type, TypeOf(*field->type(), int96));
    parts.push_back({.name = field->name(), .type = std::move(type)});
  }
  return Nest(kind, std::move(parts), stored.ToString());
}

// Ladle's own reader takes only flat columns.
Status ShowNestedParquet(const DataFile& file, const Schema& columns, const TakePiece& take) {
  constexpr int64_t kBatchRows = 1024;
  parquet::ReaderProperties reading;
  reading.enable_buffered_stream();
  parquet::ArrowReaderProperties decoding;
  decoding.set_pre_buffer(false);
  decoding.set_batch_size(kBatchRows);
  decoding.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  parquet::arrow::FileReaderBuilder builder;
  ARROW_ASSIGN_OR_RAISE(const InputFile input, file.location.Open());
  ARROW_RETURN_NOT_OK(builder.Open(input, reading));
  ARROW_ASSIGN_OR_RAISE(const auto reader, builder.properties(decoding)->Build());
  ARROW_ASSIGN_OR_RAISE(const auto batches, reader->GetRecordBatchReader());
  const auto schema = ToArrow(columns);
  const auto next = [&]() -> Result<Batch> {
    ARROW_ASSIGN_OR_RAISE(Batch batch, batches->Next());
    if (batch == nullptr) return batch;
    ARROW_RETURN_NOT_OK(batch->Validate());
    arrow::ArrayVector arrays;
    for (int i = 0; i < batch->num_columns(); ++i) {
      ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(),
                            arrow::compute::Cast(*batch->column(i), schema->field(i)->type()));
    }
    return arrow::RecordBatch::Make(schema, batch->num_rows(), std::move(arrays));
  };
  return ShowBatches(columns, next, take);
}

}  // namespace

Status ShowParquet(const DataFile& file, const TakePiece& take) {
  const std::string& url = file.location.url;
  ARROW_ASSIGN_OR_RAISE(const auto stored, StoredSchema(file));
  ARROW_ASSIGN_OR_RAISE(const std::optional<TimeZone> zone, Int96Zone(file, TimeZone::Utc()));
  ARROW_ASSIGN_OR_RAISE(const Type row, At(url, TypeOf(*arrow::struct_(stored->fields()),
                                                       zone ? Kind::kInstant : Kind::kTimestamp)));
  if (std::ranges::none_of(row.children, [](auto& column) { return IsNested(column.type.kind); })) {
    return ShowRows(file, Parquet(), row.children, take);
  }
  return At(url, Catching([&] { return ShowNestedParquet(file, row.children, take); }));
}

Status ShowOrc(const DataFile& file, const TakePiece& take) {
  ARROW_ASSIGN_OR_RAISE(
      const Type row, orc_file::Catching(file.location, orc_file::kUnreadable, [&] {
        return At(file.location.url, TypeOf(orc_file::OpenInput(file)->getType()));
      }));
  return ShowRows(file, Orc{.by_position = true}, row.children, take);
}

}  // namespace ladle::display

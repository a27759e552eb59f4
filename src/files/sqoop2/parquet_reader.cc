#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include <arrow/type.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "files/java_clock.h"
#include "files/parquet/flat_type.h"
#include "files/parquet/reader.h"
#include "files/sqoop2/parquet.h"
#include "files/sqoop2/parquet_names.h"
#include "values/conversion.h"
#include "values/datetime.h"

namespace ladle::sqoop2_files {
namespace {

using Json = nlohmann::json;

struct Fields {
  Schema columns;               // With the types that their values stand for.
  std::vector<bool> is_millis;  // For each.
};

// By the name of each field. Empty for a file that is not Sqoop 2's.
std::map<std::string, std::string> ColumnTypes(const std::string& avro_schema) try {
  std::map<std::string, std::string> types;
  const Json schema = Json::parse(avro_schema);
  for (const Json& field : schema.at("fields")) types[field.at("name")] = field.at("columnType");
  return types;
} catch (const Json::exception&) {
  return {};
}

Result<Fields> FieldsOf(const DataFile& file) {
  ARROW_ASSIGN_OR_RAISE(const auto stored, StoredSchema(file));
  ARROW_ASSIGN_OR_RAISE(const std::string avro_schema, AvroSchemaOf(file));
  std::map<std::string, std::string> declared = ColumnTypes(avro_schema);
  Fields fields;
  for (const auto& field : stored->fields()) {
    // A nested one is refused only if it is read.
    const Type own = FlatTypeOf(*field->type()).value_or(Type::Of(Kind::kString));
    const std::string& meaning = declared[field->name()];
    Kind kind = own.kind;
    if (kind == Kind::kString && meaning == "DECIMAL") kind = Kind::kNumeric;
    if (kind == Kind::kInt64 && meaning == "DATE") kind = Kind::kDate;
    if (kind == Kind::kInt64 && meaning == "TIME") kind = Kind::kTime;
    if (kind == Kind::kInt64 && meaning == "DATE_TIME") kind = Kind::kInstant;
    fields.columns.push_back(
        {.name = field->name(), .type = kind == own.kind ? own : Type::Of(kind)});
    fields.is_millis.push_back(own.kind == Kind::kInt64 && kind != own.kind);
  }
  return fields;
}

Result<std::vector<size_t>> Match(const Schema& columns, const Schema& fields) {
  std::vector<size_t> matches;
  std::vector<bool> is_named(fields.size());
  const Column* unmatched = nullptr;
  bool is_in_order = columns.size() == fields.size();
  for (const Column& column : columns) {
    std::optional<size_t> field = FindColumn(fields, column.name);
    if (!field) field = FindColumn(fields, AvroName(column.name));
    if (!field || is_named[*field]) unmatched = &column;
    if (field) is_named[*field] = true;
    matches.push_back(field.value_or(matches.size()));
    is_in_order = is_in_order && matches.back() + 1 == matches.size();
  }
  if (unmatched == nullptr || is_in_order) return matches;
  return Error("it has no field for the column {}, only {}; list those to fill under Column names",
               unmatched->name, fmt::join(fields | std::views::transform(&Column::name), ", "));
}

// Turns one column of milliseconds into what they stand for.
class MillisDecoder {
 public:
  MillisDecoder(const Column& column, const Rules& rules)
      : is_time_(column.type.kind == Kind::kTime),
        clock_(column, rules.zone, JavaClock::Unit::kMillis, rules) {}

  Result<ColumnData> Decode(const arrow::ArrayData& millis) {
    ARROW_ASSIGN_OR_RAISE(ColumnData values, clock_.FromNumbers(millis));
    if (!is_time_) return values;
    // Sqoop puts a time on the day of its run.
    const ColumnView view(*values);
    times_.Start(view.rows());
    for (int64_t row = 0; row < view.rows(); ++row) {
      if (view.IsNull(row)) {
        times_.SetNull(row);
      } else {
        const auto micros = view.Get<int64_t>(row);
        times_.Set(row, micros - FloorDivide(micros, kMicrosPerDay) * kMicrosPerDay);
      }
    }
    return times_.Finish(view.rows());
  }

 private:
  bool is_time_;
  JavaClock clock_;
  ColumnBuilder times_{Type::Of(Kind::kTime)};
};

class MillisReader final : public Reader {
 public:
  Status Open(const FileRange& range, const Schema& schema, const Rules& rules) {
    const std::string& url = range.file.location.url;
    ARROW_ASSIGN_OR_RAISE(const Fields fields, FieldsOf(range.file));
    ARROW_ASSIGN_OR_RAISE(const std::vector<size_t> matches,
                          At(url, Match(schema, fields.columns)));
    Schema stored = schema;
    Schema decoded = schema;
    decoders_.resize(schema.size());
    for (size_t i = 0; i < schema.size(); ++i) {
      const Column& field = fields.columns[matches[i]];
      stored[i].name = field.name;
      if (!fields.is_millis[matches[i]] || IsNumber(schema[i].type.kind)) continue;
      stored[i] = {.name = field.name, .type = Type::Of(Kind::kInt64)};
      const bool on_wall =
          field.type.kind == Kind::kInstant && schema[i].type.kind != Kind::kInstant;
      decoded[i] = {.name = schema[i].name,
                    .type = on_wall ? Type::Of(Kind::kTimestamp) : field.type};
      decoders_[i].emplace(decoded[i], rules);
    }
    decoded_ = ToArrow(decoded);
    ARROW_ASSIGN_OR_RAISE(conversion_, At(url, Conversion::Make(decoded, schema, rules,
                                                                Conversion::kChangedColumns)));
    std::vector<int> all(schema.size());
    std::iota(all.begin(), all.end(), 0);
    return OpenFileReader(range, Parquet(), stored, std::move(all), rules).Value(&inner_);
  }

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(const Batch stored, inner_->Next());
    if (stored == nullptr) return nullptr;
    arrow::ArrayDataVector columns = stored->column_data();
    for (size_t i = 0; i < columns.size(); ++i) {
      if (!decoders_[i]) continue;
      ARROW_ASSIGN_OR_RAISE(columns[i], decoders_[i]->Decode(*columns[i]));
    }
    return conversion_.Apply(
        *arrow::RecordBatch::Make(decoded_, stored->num_rows(), std::move(columns)));
  }

  std::string Locate(int64_t row) override { return inner_->Locate(row); }

 private:
  std::unique_ptr<Reader> inner_;
  std::vector<std::optional<MillisDecoder>> decoders_;
  std::shared_ptr<arrow::Schema> decoded_;
  Conversion conversion_;
};

}  // namespace

Result<std::optional<Times>> TimesOf(const DataFile& file) {
  ARROW_ASSIGN_OR_RAISE(const Fields fields, FieldsOf(file));
  if (std::ranges::count(fields.is_millis, true) > 0) return Times::kMillis;
  const auto is_temporal = [](const Column& column) { return IsTemporal(column.type.kind); };
  return std::ranges::any_of(fields.columns, is_temporal) ? std::optional(Times::kExact)
                                                          : std::nullopt;
}

Result<Schema> ParquetColumns(const DataFile& file) {
  ARROW_ASSIGN_OR_RAISE(Fields fields, FieldsOf(file));
  return std::move(fields.columns);
}

Result<std::unique_ptr<Reader>> OpenParquetReader(const FileRange& range, const Schema& schema,
                                                  const Rules& rules) {
  auto reader = std::make_unique<MillisReader>();
  ARROW_RETURN_NOT_OK(reader->Open(range, schema, rules));
  return reader;
}

}  // namespace ladle::sqoop2_files

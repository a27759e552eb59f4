#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "files/java_clock.h"
#include "files/parquet/writer.h"
#include "files/sqoop2/parquet.h"
#include "files/sqoop2/parquet_names.h"
#include "values/conversion.h"
#include "values/datetime.h"
#include "values/printer.h"
#include "values/rejection.h"

namespace ladle::sqoop2_files {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kNamespace = "org.apache.sqoop";
constexpr std::string_view kRemedy =
    "the directory's files have those types, so write to another one, or as text";

struct ExactTimesDetail final : arrow::StatusDetail {
  const char* type_id() const override { return "ladle::sqoop2_files::ExactTimes"; }
  std::string ToString() const override { return "needs exact times"; }
};

struct Stored {
  Kind kind;
  std::string_view avro_type;
  std::string_view column_type;
};

Stored StoredFor(Kind kind) {
  switch (kind) {
    case Kind::kBoolean:
      return {kind, "boolean", "BIT"};
    case Kind::kInt8:
    case Kind::kInt16:
    case Kind::kInt32:
      return {Kind::kInt32, "int", "FIXED_POINT"};
    case Kind::kInt64:
      return {kind, "long", "FIXED_POINT"};
    case Kind::kFloat:
      return {kind, "float", "FLOATING_POINT"};
    case Kind::kDouble:
      return {kind, "double", "FLOATING_POINT"};
    case Kind::kUInt64:
    case Kind::kDecimal:
    case Kind::kNumeric:
      return {Kind::kString, "string", "DECIMAL"};
    case Kind::kBinary:
      return {kind, "bytes", "BINARY"};
    case Kind::kDate:
      return {Kind::kInt64, "long", "DATE"};
    case Kind::kTime:
      return {Kind::kInt64, "long", "TIME"};
    case Kind::kTimestamp:
    case Kind::kInstant:
      return {Kind::kInt64, "long", "DATE_TIME"};
    default:
      return {Kind::kString, "string", "TEXT"};
  }
}

// Where Sqoop would fail for want of a name, a column keeps its own.
std::string FieldName(const Schema& schema, const Column& column) {
  std::string name = AvroName(column.name);
  const auto is_namesake = [&](const Column& other) { return AvroName(other.name) == name; };
  return name.empty() || std::ranges::count_if(schema, is_namesake) > 1 ? column.name : name;
}

std::string AvroSchema(const std::string& record, const Schema& rows, const Schema& stored) {
  Json fields = Json::array();
  for (size_t i = 0; i < rows.size(); ++i) {
    const Stored type = StoredFor(rows[i].type.kind);
    fields.push_back({{"name", stored[i].name},
                      {"type", Json::array({type.avro_type, "null"})},
                      {"columnType", type.column_type}});
  }
  return Json{{"type", "record"}, {"name", record}, {"namespace", kNamespace}, {"fields", fields}}
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Sqoop puts a time on some day, so a span would not read back.
Status CheckTimesOfDay(const Column& column, const ColumnView& times) {
  for (int64_t row = 0; row < times.rows(); ++row) {
    if (times.IsNull(row) || IsOrdinaryTime(times.Get<int64_t>(row))) continue;
    ARROW_RETURN_NOT_OK(Reject({row, column.name, ValueText(column.type, times, row),
                                "is not a time of day", "write the rows as text", std::nullopt}));
  }
  return Status::OK();
}

class MillisWriter final : public Writer {
 public:
  MillisWriter(Schema fitted, Conversion conversion, const Schema& stored, Times times,
               const Rules& rules, std::unique_ptr<Writer> inner)
      : fitted_(std::move(fitted)),
        conversion_(std::move(conversion)),
        stored_(ToArrow(stored)),
        times_(times),
        clocks_(fitted_.size()),
        inner_(std::move(inner)) {
    for (size_t i = 0; times != Times::kExact && i < fitted_.size(); ++i) {
      if (IsTemporal(fitted_[i].type.kind))
        clocks_[i].emplace(fitted_[i], rules.zone, JavaClock::Unit::kMillis, rules);
    }
  }

  Status Write(const arrow::RecordBatch& batch) override {
    ARROW_ASSIGN_OR_RAISE(const Batch fitted, conversion_.Apply(batch));
    arrow::ArrayDataVector columns = fitted->column_data();
    for (size_t i = 0; i < columns.size(); ++i) {
      if (fitted_[i].type.kind == Kind::kTime)
        ARROW_RETURN_NOT_OK(CheckTimesOfDay(fitted_[i], ColumnView(*columns[i])));
      if (!clocks_[i]) continue;
      Result<ColumnData> millis = clocks_[i]->ToNumbers(*columns[i], kRemedy);
      if (!millis.ok() && times_ == Times::kMillisAtFirst)
        return millis.status().WithDetail(std::make_shared<ExactTimesDetail>());
      ARROW_ASSIGN_OR_RAISE(columns[i], std::move(millis));
    }
    return inner_->Write(*arrow::RecordBatch::Make(stored_, batch.num_rows(), std::move(columns)));
  }

  Result<Receipt> Finish() override { return inner_->Finish(); }

 private:
  Schema fitted_;
  Conversion conversion_;
  std::shared_ptr<arrow::Schema> stored_;
  Times times_;
  std::vector<std::optional<JavaClock>> clocks_;
  std::unique_ptr<Writer> inner_;
};

}  // namespace

bool NeedsExactTimes(const Status& status) {
  // By its name, which is all that comes back from a task.
  return status.detail() != nullptr &&
         std::string_view(status.detail()->type_id()) == ExactTimesDetail().type_id();
}

Result<std::unique_ptr<Writer>> OpenParquetWriter(const Location& file, std::string_view table,
                                                  Times times, Codec codec, const Schema& schema,
                                                  const Rules& rules) {
  Schema fitted;  // Dates and times are still themselves.
  Schema stored;
  for (const Column& column : schema) {
    const Type sqoops = Type::Of(StoredFor(column.type.kind).kind);
    fitted.push_back(
        {.name = column.name, .type = IsTemporal(column.type.kind) ? column.type : sqoops});
    stored.push_back({.name = FieldName(schema, column),
                      .type = times == Times::kExact ? fitted.back().type : sqoops});
  }
  ARROW_ASSIGN_OR_RAISE(Conversion conversion, Conversion::Make(schema, fitted, rules));
  const std::string record = AvroName(table).empty() ? "Query" : AvroName(table);
  Notes notes;
  // Avro's readers would take the schema's word, and microseconds for milliseconds.
  if (times != Times::kExact) notes["parquet.avro.schema"] = AvroSchema(record, schema, stored);
  const Parquet format = {.record_name = fmt::format("{}.{}", kNamespace, record)};
  ARROW_ASSIGN_OR_RAISE(auto inner,
                        ladle::OpenParquetWriter(file, format, codec, stored, rules, notes));
  return std::make_unique<MillisWriter>(std::move(fitted), std::move(conversion), stored, times,
                                        rules, std::move(inner));
}

}  // namespace ladle::sqoop2_files

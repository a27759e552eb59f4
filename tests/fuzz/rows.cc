#include "tests/fuzz/rows.h"

#include "hive/syntax/parser.h"
#include "tests/fuzz/target.h"
#include "values/decimal.h"
#include "values/printer.h"

namespace ladle::fuzz {
namespace {

// A small file can rightly hold many rows, and to check them all would find nothing more.
constexpr int64_t kMostRows = 20'000;
constexpr int64_t kMostPrintedRows = 50;

void CheckColumn(const Type& type, const arrow::ArrayData& data) {
  if (IsNested(type.kind)) {
    const auto& parts = type.kind == Kind::kMap ? data.child_data[0]->child_data : data.child_data;
    for (size_t i = 0; i < parts.size(); ++i) CheckColumn(type.children[i].type, *parts[i]);
    return;
  }
  if (type.kind == Kind::kNull) return;
  const ColumnView view(data);
  for (int64_t row = 0; row < std::min(view.rows(), kMostPrintedRows); ++row) {
    if (view.IsNull(row)) continue;
    if (type.kind == Kind::kDecimal) {
      const auto value = view.Get<Int128>(row);
      Require(value == kDecimalNaN || FitsPrecision(value, type.precision));
    }
    ValueText(type, view, row);
  }
}

}  // namespace

Schema SchemaNamed(std::string_view columns) {
  return Must(hive::ParseType(fmt::format("struct<{}>", columns))).children;
}

Rules RulesOf(uint8_t choice) {
  static const TimeZone shifting = Must(TimeZone::Named("America/Sao_Paulo"));
  Rules rules = {.zone = (choice & 2) != 0 ? shifting : TimeZone::Utc()};
  if ((choice & 1) != 0) {
    rules.allowed = {Loss::kNullMarker, Loss::kFieldCount, Loss::kBooleans,
                     Loss::kOddDates,   Loss::kFractions,  Loss::kInvalidText};
  }
  return rules;
}

void CheckRows(const Schema& schema, const arrow::RecordBatch& batch) {
  Require(batch.num_columns() == std::ssize(schema));
  Must(batch.Validate());
  for (int i = 0; i < batch.num_columns(); ++i) {
    Require(batch.column(i)->type()->Equals(ToArrow(schema[i].type)));
    // Arrow knows neither of text that is not UTF-8, nor of a decimal that is NaN.
    const Status full = batch.column(i)->ValidateFull();
    if (full.message().find("UTF8") == std::string::npos &&
        full.message().find("precision") == std::string::npos) {
      Must(full);
    }
    CheckColumn(schema[i].type, *batch.column_data(i));
  }
}

Result<int64_t> ReadRows(Reader& reader, const Schema& schema) {
  for (int64_t rows = 0; rows < kMostRows;) {
    const Result<Batch> batch = reader.Next();
    if (const auto row = RowOf(batch.status())) return At(reader.Locate(*row), batch.status());
    ARROW_RETURN_NOT_OK(batch);
    if (*batch == nullptr) return rows;
    CheckRows(schema, **batch);
    rows += (*batch)->num_rows();
  }
  return Error("that is enough rows");
}

Status ReadAll(Source& source) {
  ARROW_ASSIGN_OR_RAISE(const auto snapshot, source.Pin({}));
  ARROW_ASSIGN_OR_RAISE(const auto splits, snapshot->Divide(1));
  for (const Split& split : splits) {
    ARROW_ASSIGN_OR_RAISE(const auto reader, source.Read(split, {}));
    ARROW_RETURN_NOT_OK(ReadRows(*reader, snapshot->schema()));
  }
  return Status::OK();
}

}  // namespace ladle::fuzz

#include "files/serde/rows.h"

#include <optional>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "files/serde/charset.h"
#include "files/serde/kinds.h"
#include "files/text/timestamp_formats.h"
#include "values/original.h"
#include "values/rejection.h"

namespace ladle::serde {
namespace {

Decoder MakeRowDecoder(const Reading& reading) {
  const auto& serde = reading.format.serde;
  if (const auto* json = std::get_if<JsonRows>(&serde)) return MakeDecoder(*json, reading);
  if (const auto* csv = std::get_if<CsvRows>(&serde)) return MakeDecoder(*csv, reading);
  if (const auto* regex = std::get_if<RegexRows>(&serde)) return MakeDecoder(*regex, reading);
  return MakeDelimitedDecoder(reading);
}

Encoder MakeUtf8Encoder(const HiveText& format, const Schema& schema, const Rules& rules) {
  if (const auto* json = std::get_if<JsonRows>(&format.serde))
    return MakeEncoder(*json, format, schema, rules);
  if (const auto* csv = std::get_if<CsvRows>(&format.serde))
    return MakeEncoder(*csv, format, schema, rules);
  if (const auto* regex = std::get_if<RegexRows>(&format.serde))
    return MakeEncoder(*regex, format, schema, rules);
  return MakeDelimitedEncoder(format, schema, rules);
}

class RowReader final : public Reader {
 public:
  explicit RowReader(std::unique_ptr<RowSource> source) : source_(std::move(source)) {}

  Status Want(const Reading& reading) {
    const HiveText& format = reading.format;
    const auto* json = std::get_if<JsonRows>(&format.serde);
    skips_blank_rows_ = json != nullptr && !json->is_openx;
    if (!format.encoding.empty()) {
      ARROW_ASSIGN_OR_RAISE(charset_, Charset::Open(format, reading.rules));
    }
    Schema columns;
    for (const int position : reading.wanted) columns.push_back(reading.schema[position]);
    for (const Column& column : columns) names_.push_back(column.name);
    arrow_schema_ = ToArrow(columns);
    return MakeRowDecoder(reading).Value(&decoder_);
  }

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(const Cells rows, NextRows());
    if (rows.empty()) return nullptr;
    scratch_.Clear();
    const RowContext lines = {.amend = [&](int64_t row, const Status& refusal) {
      return WithOriginal(refusal, {names_, std::string(rows[row])});
    }};
    ARROW_ASSIGN_OR_RAISE(auto columns, Within(lines, [&]() -> Result<arrow::ArrayDataVector> {
                            if (charset_) ARROW_RETURN_NOT_OK(charset_->ToUtf8(rows, scratch_));
                            return decoder_->Decode(rows, scratch_);
                          }));
    return arrow::RecordBatch::Make(arrow_schema_, std::ssize(rows), std::move(columns));
  }

  std::string Locate(int64_t row) override {
    return source_->Locate(kept_.empty() ? row : kept_[row]);
  }

 private:
  // For a blank line, Hive's JSON SerDe repeats the row before it.
  Result<Cells> NextRows() {
    for (kept_.clear();;) {
      ARROW_ASSIGN_OR_RAISE(const Cells rows, source_->Next());
      if (rows.empty() || !skips_blank_rows_) return rows;
      for (int64_t row = 0; row < std::ssize(rows); ++row) {
        if (!rows[row].starts_with('{') && Trim(rows[row]).empty()) continue;
        rows[kept_.size()] = rows[row];
        kept_.push_back(row);
      }
      if (!kept_.empty()) return rows.first(kept_.size());
    }
  }

  std::unique_ptr<RowSource> source_;
  std::vector<std::string> names_;
  bool skips_blank_rows_ = false;
  std::vector<int64_t> kept_;
  std::optional<Charset> charset_;
  std::unique_ptr<RowDecoder> decoder_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  Scratch scratch_;
};

class CharsetEncoder final : public RowEncoder {
 public:
  CharsetEncoder(std::unique_ptr<RowEncoder> utf8, Charset charset)
      : utf8_(std::move(utf8)), charset_(std::move(charset)) {}

  Status Encode(const arrow::RecordBatch& batch, Cells rows, Scratch& scratch) override {
    ARROW_RETURN_NOT_OK(utf8_->Encode(batch, rows, scratch));
    return charset_.FromUtf8(rows, scratch);
  }

 private:
  std::unique_ptr<RowEncoder> utf8_;
  Charset charset_;
};

}  // namespace

bool IsPlainlyDelimited(const HiveText& format) {
  return std::holds_alternative<std::monostate>(format.serde) && format.encoding.empty() &&
         !format.last_column_takes_rest;
}

Status CheckTable(const HiveText& format, const Schema& schema) {
  ARROW_RETURN_NOT_OK(text::TimestampFormats::Make(format.timestamp_formats));
  const Rules rules = {.zone = TimeZone::Utc()};
  if (!format.encoding.empty()) ARROW_RETURN_NOT_OK(Charset::Open(format, rules));
  return MakeRowDecoder({format, schema, {}, rules}).status();
}

Result<std::unique_ptr<Reader>> MakeReader(std::unique_ptr<RowSource> source,
                                           const HiveText& format, const Schema& schema,
                                           std::span<const int> wanted, const Rules& rules) {
  auto reader = std::make_unique<RowReader>(std::move(source));
  ARROW_RETURN_NOT_OK(reader->Want({format, schema, wanted, rules}));
  return reader;
}

Result<std::unique_ptr<RowEncoder>> MakeRowEncoder(const HiveText& format, const Schema& schema,
                                                   const Rules& rules) {
  ARROW_ASSIGN_OR_RAISE(auto utf8, MakeUtf8Encoder(format, schema, rules));
  if (format.encoding.empty()) return utf8;
  ARROW_ASSIGN_OR_RAISE(Charset charset, Charset::Open(format, rules));
  return std::make_unique<CharsetEncoder>(std::move(utf8), std::move(charset));
}

std::string DelimiterOf(const HiveText& format) {
  if (const auto* csv = std::get_if<CsvRows>(&format.serde)) return csv->separator;
  if (const auto* multi = std::get_if<MultiDelimitedRows>(&format.serde)) return multi->delimiter;
  return {format.field_delimiter};
}

}  // namespace ladle::serde

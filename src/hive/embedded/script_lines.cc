#include "hive/embedded/script_lines.h"

#include <algorithm>
#include <utility>

#include "files/text/records.h"
#include "hive/functions/printing.h"
#include "values/limits.h"

namespace ladle::hive::embedded {
namespace {

constexpr size_t kBatchRows = 2048;

}  // namespace

Result<LineEncoder> LineEncoder::For(const Schema& schema, std::vector<bool> constants,
                                     const std::optional<HiveText>& format, const Rules& rules) {
  LineEncoder encoder;
  encoder.schema_ = schema;
  encoder.constants_ = std::move(constants);
  encoder.summary_ = rules.summary;
  for (size_t i = 0; format && i < schema.size(); ++i) {
    encoder.delimiter_ = format->field_delimiter;
    ARROW_ASSIGN_OR_RAISE(encoder.encoders_.emplace_back(),
                          text::MakeEncoder(schema, i, *format, rules));
  }
  return encoder;
}

// Scripts hand whole lines of a file to a program in this way, so nothing is escaped or refused.
void LineEncoder::Print(size_t column, const arrow::ArrayData& data, text::Cells cells) {
  const std::string_view dividing = schema_.size() == 1 ? "\n\r" : "\t\n\r";
  int64_t divided = 0;
  auto cell = cells.begin();
  PrintCells(schema_[column].type, data, constants_[column],
             [&](std::optional<std::string_view> value) {
               *cell = scratch_.Copy(value.value_or("\\N"));
               divided += text::ContainsAny(*cell++, dividing) ? 1 : 0;
             });
  summary_->Count(schema_[column].name,
                  "values that a tab or a line break divided on their way to the program", divided);
}

Result<std::string_view> LineEncoder::Encode(const arrow::RecordBatch& batch) {
  const auto rows = static_cast<size_t>(batch.num_rows());
  scratch_.Clear();
  cells_.resize(rows * schema_.size());
  for (size_t i = 0; i < schema_.size(); ++i) {
    const ColumnData data = batch.column_data(static_cast<int>(i));
    const text::Cells cells = text::Cells(cells_).subspan(i * rows, rows);
    if (encoders_.empty()) {
      Print(i, *data, cells);
    } else {
      ARROW_RETURN_NOT_OK(encoders_[i]->Encode(data, cells, scratch_));
    }
  }
  lines_.clear();
  for (size_t row = 0; row < rows; ++row) {
    for (size_t at = row; at < cells_.size(); at += rows) lines_.append(cells_[at]) += delimiter_;
    lines_.back() = '\n';
  }
  return lines_;
}

Result<LineDecoder> LineDecoder::For(const Schema& schema, std::vector<int> wanted,
                                     const HiveText& format, bool last_takes_rest,
                                     const Rules& rules) {
  ARROW_ASSIGN_OR_RAISE(text::Syntax syntax, text::Syntax::Of(format));
  LineDecoder decoder(std::move(syntax));
  Schema columns;
  for (const int index : wanted) {
    columns.push_back(schema[index]);
    ARROW_ASSIGN_OR_RAISE(decoder.decoders_.emplace_back(),
                          text::MakeDecoder(schema[index], format, rules));
  }
  decoder.schema_ = ToArrow(columns);
  decoder.width_ = schema.size();
  decoder.wanted_ = std::move(wanted);
  decoder.last_takes_rest_ = last_takes_rest;
  decoder.cells_.resize(schema.size() * kBatchRows);
  return decoder;
}

Status LineDecoder::Add(std::string_view printed) {
  text_.erase(0, std::exchange(position_, 0));
  text_.insert(text_.size() - text::kPadding, printed);
  const std::string_view all(text_.data(), text_.size() - text::kPadding);
  // Otherwise a long line would be looked through again with each of its pieces.
  is_loaded_ = printed.empty() || printed.find_first_of("\n\r") != printed.npos;
  if (is_loaded_) splitter_.Load(all, printed.empty());
  if (all.size() <= kLongestRecord) return Status::OK();
  return Error("it printed a line of more than {} MB", kLongestRecord >> 20);
}

Result<Batch> LineDecoder::Next() {
  if (!is_loaded_) return nullptr;
  std::vector<std::string_view*> columns(width_);
  for (size_t i = 0; i < width_; ++i) columns[i] = &cells_[i * kBatchRows];
  std::vector<text::Splitter::Record> records(kBatchRows);
  const auto [rows, next, outcome] =
      splitter_.Split(position_, text_.size() - text::kPadding, columns, records);
  position_ = next;
  if (rows == 0) {
    if (outcome != text::Splitter::Outcome::kDanglingEscape) return nullptr;
    return Error("what it printed ends in an escape character");
  }
  for (size_t row = 0; last_takes_rest_ && row < rows; ++row) {
    std::string_view& last = columns.back()[row];
    if (!text::IsNull(last)) last = {last.begin(), text_.data() + records[row].end};
  }
  scratch_.Clear();
  arrow::ArrayDataVector values;
  for (size_t i = 0; i < wanted_.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(
        values.emplace_back(),
        decoders_[i]->Decode({columns[wanted_[i]], rows}, splitter_.is_plain(), scratch_));
  }
  return arrow::RecordBatch::Make(schema_, static_cast<int64_t>(rows), std::move(values));
}

}  // namespace ladle::hive::embedded

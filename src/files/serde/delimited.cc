// Hive's default SerDe, and MultiDelimitSerDe, which differs only in what ends a field.
#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "files/serde/kinds.h"
#include "files/serde/scalars.h"
#include "files/text/encoder.h"

namespace ladle::serde {
namespace {

class DelimitedDecoder final : public FieldsDecoder {
 public:
  DelimitedDecoder(const Reading& reading, std::vector<Wanted> wanted)
      : FieldsDecoder(reading.format, reading.schema.size(), std::move(wanted), reading.rules),
        delimiter_(DelimiterOf(reading.format)),
        escape_(reading.format.escape.value_or(delimiter_[0])),
        last_takes_rest_(reading.format.last_column_takes_rest) {
    if (std::holds_alternative<MultiDelimitedRows>(reading.format.serde)) escape_ = delimiter_[0];
  }

 private:
  size_t EndOfField(std::string_view text, size_t at) const {
    while (at < text.size()) {
      at += text::FindEither(text.substr(at), delimiter_[0], escape_);
      if (at >= text.size()) break;
      if (text[at] != delimiter_[0]) {
        at += 2;
      } else if (delimiter_.size() == 1 || text.substr(at).starts_with(delimiter_)) {
        return at;
      } else {
        ++at;
      }
    }
    return text.size();
  }

  Result<size_t> Split(int64_t /*row*/, std::string_view text, Cells fields,
                       Scratch& /*scratch*/) override {
    size_t count = 0;
    for (size_t begin = 0; begin <= text.size(); ++count) {
      if (count == fields.size() && count < column_count()) break;
      const bool takes_rest = last_takes_rest_ && count + 1 == column_count();
      const size_t end = takes_rest ? text.size() : EndOfField(text, begin);
      if (count < fields.size()) fields[count] = text.substr(begin, end - begin);
      begin = end + delimiter_.size();
    }
    return count;
  }

  std::string delimiter_;
  char escape_;
  bool last_takes_rest_;
};

class DelimitedEncoder final : public RowEncoder {
 public:
  Status Open(const HiveText& format, const Schema& schema, const Rules& rules) {
    delimiter_ = DelimiterOf(format);
    is_multi_ = std::holds_alternative<MultiDelimitedRows>(format.serde);
    schema_ = schema;
    rules_ = rules;
    cells_.resize(schema.size());
    for (size_t i = 0; i < schema.size(); ++i) {
      ARROW_ASSIGN_OR_RAISE(encoders_.emplace_back(), text::MakeEncoder(schema, i, format, rules));
    }
    return Status::OK();
  }

  Status Encode(const arrow::RecordBatch& batch, Cells rows, Scratch& scratch) override {
    for (size_t i = 0; i < encoders_.size(); ++i) {
      cells_[i].resize(rows.size());
      ARROW_RETURN_NOT_OK(encoders_[i]->Encode(batch.column_data()[i], cells_[i], scratch));
      if (is_multi_) ARROW_RETURN_NOT_OK(CheckEnds(i));
    }
    for (size_t row = 0; row < rows.size(); ++row) {
      size_t size = cells_.size() * delimiter_.size();
      for (const auto& cells : cells_) size += cells[row].size();
      char* out = scratch.Reserve(size);
      for (const auto& cells : cells_) {
        // Not with its padding, which may be where `out` points.
        out = std::ranges::copy(delimiter_, std::ranges::copy(cells[row], out).out).out;
      }
      rows[row] = scratch.Keep(out - delimiter_.size());
    }
    return Status::OK();
  }

 private:
  // A field may also end early by running into the delimiter after it, as "a|" does into "||".
  Status CheckEnds(size_t column) {
    const bool is_last = column + 1 == cells_.size();
    std::string joined;
    for (int64_t row = 0; const std::string_view cell : cells_[column]) {
      if (cell.find(delimiter_[0]) != cell.npos &&
          joined.assign(cell).append(is_last ? "" : delimiter_).find(delimiter_) < cell.size()) {
        ARROW_RETURN_NOT_OK(RejectUnlessAllowed(
            {row, schema_[column].name, cell, "would be cut at the delimiter " + Shown(delimiter_),
             "declare another field.delim, or store it as Parquet", Loss::kDelimiters},
            rules_));
      }
      ++row;
    }
    return Status::OK();
  }

  std::string delimiter_;
  bool is_multi_ = false;
  Schema schema_;
  Rules rules_;
  std::vector<std::unique_ptr<text::ColumnEncoder>> encoders_;
  std::vector<std::vector<std::string_view>> cells_;
};

}  // namespace

Decoder MakeDelimitedDecoder(const Reading& reading) {
  if (DelimiterOf(reading.format).empty())
    return Error("MultiDelimitSerDe needs the property field.delim");
  ARROW_ASSIGN_OR_RAISE(auto wanted, reading.Decoders([&](const Column& column) {
    return text::MakeDecoder(column, reading.format, reading.rules);
  }));
  return std::make_unique<DelimitedDecoder>(reading, std::move(wanted));
}

Encoder MakeDelimitedEncoder(const HiveText& format, const Schema& schema, const Rules& rules) {
  auto encoder = std::make_unique<DelimitedEncoder>();
  ARROW_RETURN_NOT_OK(encoder->Open(format, schema, rules));
  return encoder;
}

}  // namespace ladle::serde

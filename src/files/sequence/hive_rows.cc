// Rows are as in Hive's text files, but a value's size ends one, so it may hold line breaks.
#include <utility>
#include <vector>

#include "base/strings.h"
#include "files/sequence/container.h"
#include "files/sequence/rows.h"
#include "files/serde/rows.h"
#include "files/writables.h"
#include "values/unread.h"

namespace ladle::sequence {
namespace {

class Values final : public serde::RowSource {
 public:
  Values(ValueReader values, size_t batch_rows)
      : values_(std::move(values)),
        is_text_(values_.header().value_class == kTextClass),
        batch_rows_(batch_rows) {}

  Result<text::Cells> Next() override {
    ARROW_ASSIGN_OR_RAISE(const auto values, values_.Next(batch_rows_));
    rows_.clear();
    for (std::string_view value : values) {
      const auto row = is_text_ ? writables::TakeText(value) : writables::TakeBytes(value);
      if (!row || !value.empty()) {
        return AboutRow(std::ssize(rows_),
                        Error("the value has not its stated size; the file may be damaged"));
      }
      rows_.push_back(*row);
    }
    return text::Cells(rows_);
  }

  std::string Locate(int64_t row) override { return values_.Locate(row); }

 private:
  ValueReader values_;
  bool is_text_;
  size_t batch_rows_;
  std::vector<std::string_view> rows_;
};

class HiveWriter final : public Writer {
 public:
  Status Open(const Location& file, const HiveText& format, Codec codec, const Schema& schema,
              const Rules& rules) {
    ARROW_ASSIGN_OR_RAISE(encoder_, serde::MakeRowEncoder(format, schema, rules));
    const Header header = {.key_class = std::string(kBytesClass),
                           .value_class = std::string(kTextClass),
                           .codec = codec};
    return ValueWriter::Open(file, header).Value(&values_);
  }

  Status Write(const arrow::RecordBatch& batch) override {
    if (batch.num_rows() == 0) return Status::OK();
    scratch_.Clear();
    rows_.resize(batch.num_rows());
    ARROW_RETURN_NOT_OK(encoder_->Encode(batch, rows_, scratch_));
    for (const std::string_view row : rows_) {
      char* const out = values_.Reserve(writables::kLongestVint + row.size());
      ARROW_RETURN_NOT_OK(values_.Add(CopyPadded(writables::PutVint(out, std::ssize(row)), row)));
    }
    return Status::OK();
  }

  Result<Receipt> Finish() override { return values_.Finish(); }

 private:
  std::unique_ptr<serde::RowEncoder> encoder_;
  std::vector<std::string_view> rows_;
  text::Scratch scratch_;
  ValueWriter values_;
};

}  // namespace

Result<std::unique_ptr<Reader>> OpenReader(const FileRange& range, const HiveText& format,
                                           const Schema& schema, std::span<const int> wanted,
                                           const Rules& rules) {
  ARROW_ASSIGN_OR_RAISE(ValueReader values, ValueReader::Open(range));
  if (!values.header().HoldsText()) {
    return Error(
        "{} holds records of the class {}, and Hive reads only text from a SequenceFile; import "
        "the rows in another format",
        range.file.location.url, Shown(values.header().value_class));
  }
  if (const std::string& keys = values.header().key_class;
      keys != kBytesClass && keys != kNullClass)
    Unread::Note(Loss::kFieldCount, "keys of the class {}", Shown(keys));
  return serde::MakeReader(std::make_unique<Values>(std::move(values), BatchRows(schema)), format,
                           schema, wanted, rules);
}

Result<std::unique_ptr<Writer>> OpenWriter(const Location& file, const HiveText& format,
                                           Codec codec, const Schema& schema, const Rules& rules) {
  auto writer = std::make_unique<HiveWriter>();
  ARROW_RETURN_NOT_OK(writer->Open(file, format, codec, schema, rules));
  return writer;
}

}  // namespace ladle::sequence

#include "files/rcfile/rows.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "files/rcfile/binary_values.h"
#include "files/rcfile/container.h"
#include "files/text/encoder.h"
#include "values/unread.h"

namespace ladle::rcfile {
namespace {

class RcReader final : public Reader {
 public:
  explicit RcReader(GroupReader groups) : groups_(std::move(groups)) {}

  Status Want(const RcFile& format, const Schema& schema, std::span<const int> wanted,
              const Rules& rules) {
    Schema columns;
    for (const size_t position : wanted) {
      const Column& column = columns.emplace_back(schema[position]);
      Field& field = fields_.emplace_back();
      if (position < groups_.column_count()) field.position = position;
      ARROW_ASSIGN_OR_RAISE(field.decoder, format.is_binary
                                               ? MakeBinaryDecoder(column, rules)
                                               : text::MakeDecoder(column, format.text, rules));
    }
    if (groups_.column_count() > schema.size())
      Unread::Note(Loss::kFieldCount, "more columns than the table");
    is_plain_ = !format.text.escape;
    arrow_schema_ = ToArrow(columns);
    batch_rows_ = BatchRows(columns);
    return Status::OK();
  }

  Result<Batch> Next() override {
    first_row_ += std::ssize(cells_);
    cells_.clear();
    if (rows_left_ == 0) ARROW_RETURN_NOT_OK(EnterNextGroup());
    if (rows_left_ == 0) return nullptr;
    const int64_t rows = std::min(rows_left_, batch_rows_);
    rows_left_ -= rows;
    cells_.resize(rows);
    scratch_.Clear();
    arrow::ArrayDataVector columns;
    for (Field& field : fields_) {
      if (!field.position) {
        std::ranges::fill(cells_, std::string_view());
      } else if (!field.cursor.Take(cells_)) {
        return groups_.Damaged("a column does not hold the fields that it claims");
      }
      ARROW_ASSIGN_OR_RAISE(columns.emplace_back(),
                            field.decoder->Decode(cells_, is_plain_, scratch_));
    }
    return arrow::RecordBatch::Make(arrow_schema_, rows, std::move(columns));
  }

  std::string Locate(int64_t row) override { return groups_.Locate(first_row_ + row); }

 private:
  struct Field {
    std::optional<size_t> position;
    std::unique_ptr<text::ColumnDecoder> decoder;
    FieldCursor cursor;
  };

  Status EnterNextGroup() {
    ARROW_ASSIGN_OR_RAISE(rows_left_, groups_.Next());
    for (Field& field : fields_) {
      if (rows_left_ > 0 && field.position)
        ARROW_RETURN_NOT_OK(groups_.Load(*field.position, field.cursor));
    }
    return Status::OK();
  }

  GroupReader groups_;
  std::vector<Field> fields_;
  bool is_plain_ = true;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  int64_t batch_rows_ = 0;
  int64_t first_row_ = 0;
  int64_t rows_left_ = 0;  // In the group.
  std::vector<std::string_view> cells_;
  text::Scratch scratch_;
};

class RcWriter final : public Writer {
 public:
  Status Open(const Location& file, const RcFile& format, Codec codec, const Schema& schema,
              const Rules& rules) {
    schema_ = schema;
    rules_ = rules;
    for (size_t i = 0; i < schema.size() && !format.is_binary; ++i) {
      ARROW_ASSIGN_OR_RAISE(encoders_.emplace_back(),
                            text::MakeEncoder(schema[i], /*endings=*/"", format.text, rules));
    }
    return GroupWriter::Open(file, schema.size(), codec).Value(&groups_);
  }

  Status Write(const arrow::RecordBatch& batch) override {
    if (batch.num_rows() == 0) return Status::OK();
    cells_.resize(batch.num_rows());
    for (size_t i = 0; i < schema_.size(); ++i) {
      const ColumnData& data = batch.column_data()[i];
      scratch_.Clear();
      ARROW_RETURN_NOT_OK(encoders_.empty()
                              ? EncodeBinary(schema_[i], data, rules_, cells_, scratch_)
                              : encoders_[i]->Encode(data, cells_, scratch_));
      groups_.Add(i, cells_);
    }
    return groups_.EndRows(batch.num_rows());
  }

  Result<Receipt> Finish() override { return groups_.Finish(); }

 private:
  Schema schema_;
  Rules rules_;
  std::vector<std::unique_ptr<text::ColumnEncoder>> encoders_;  // None for binary fields.
  std::vector<std::string_view> cells_;
  text::Scratch scratch_;
  GroupWriter groups_;
};

}  // namespace

Result<std::unique_ptr<Reader>> OpenReader(const FileRange& range, const RcFile& format,
                                           const Schema& schema, std::span<const int> wanted,
                                           const Rules& rules) {
  ARROW_ASSIGN_OR_RAISE(GroupReader groups, GroupReader::Open(range));
  auto reader = std::make_unique<RcReader>(std::move(groups));
  ARROW_RETURN_NOT_OK(reader->Want(format, schema, wanted, rules));
  return reader;
}

Result<std::unique_ptr<Writer>> OpenWriter(const Location& file, const RcFile& format, Codec codec,
                                           const Schema& schema, const Rules& rules) {
  if (codec == Codec::kBzip2) {
    rules.summary->Note("RCFile is written with deflate, as Hive finds no rows in one with bzip2");
    codec = Codec::kDeflate;
  }
  auto writer = std::make_unique<RcWriter>();
  ARROW_RETURN_NOT_OK(writer->Open(file, format, codec, schema, rules));
  return writer;
}

}  // namespace ladle::rcfile

#include "sql/postgres/stream.h"

#include <cstring>
#include <utility>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/type.h>

#include "sql/postgres/decoder.h"
#include "sql/postgres/wire.h"

namespace ladle::postgres {
namespace {

// Gathers the rows of a batch as they came, so that they can be decoded a column at a time.
class CopyStream final : public RowStream {
 public:
  CopyStream(Session& session, Schema schema, const Rules& rules, std::function<Status()> at_end,
             std::unique_ptr<arrow::ResizableBuffer> buffer)
      : session_(session),
        at_end_(std::move(at_end)),
        most_rows_(BatchRows(schema)),
        decoder_(std::move(schema), rules),
        buffer_(std::move(buffer)) {}

  Result<Batch> Next() override {
    bounds_.assign(1, 0);
    ARROW_RETURN_NOT_OK(buffer_->Resize(kUsualRoom + Decoder::kPadding));
    while (!ended_ && bounds_.size() <= most_rows_ && bounds_.back() < kBatchBytes) {
      ARROW_RETURN_NOT_OK(GatherRow());
    }
    if (bounds_.size() == 1) return Batch();
    if (!ended_) session_.ExpectManyRows();
    if (is_verbatim_) return Verbatim();
    Result<Batch> batch = decoder_.Decode(bytes(), bounds_);
    refused_row_ = RowOf(batch.status());
    return batch;
  }

  Status GiveVerbatim() override {
    is_verbatim_ = true;
    return Status::OK();
  }

  Cell RefusedRowValue(size_t column) override {
    if (!refused_row_) return std::nullopt;
    const uint32_t* bound = &bounds_[*refused_row_];
    return decoder_.FieldText({bytes() + bound[0], bound[1] - bound[0]}, column);
  }

  Status SkipRest() override {
    ARROW_RETURN_NOT_OK(buffer_->Resize(kUsualRoom + Decoder::kPadding));
    while (!ended_) {
      ARROW_ASSIGN_OR_RAISE(const size_t size, session_.ReceiveRow({bytes(), room()}));
      if (size == 0) return End();
    }
    return Status::OK();
  }

 private:
  static constexpr size_t kUsualRoom = kBatchBytes + size_t{64} * 1024;

  char* bytes() { return buffer_->mutable_data_as<char>(); }
  size_t room() const { return buffer_->size() - Decoder::kPadding; }

  // Valid until the next batch is asked for.
  Batch Verbatim() {
    const int64_t rows = std::ssize(bounds_) - 1;
    const ColumnData data = arrow::ArrayData::Make(
        arrow::binary(), rows,
        {nullptr, arrow::Buffer::Wrap(bounds_), arrow::Buffer::Wrap(bytes(), bounds_.back())},
        /*null_count=*/0);
    return arrow::RecordBatch::Make(arrow::schema({arrow::field("row", data->type)}), rows, {data});
  }

  // Each message of the server is one row. The header comes with the first.
  Status GatherRow() {
    size_t start = bounds_.back();
    size_t end = start;
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const size_t size, session_.ReceiveRow({bytes() + end, room() - end}));
      if (size == 0) return End();
      end += size;
      if (!std::exchange(began_, true)) [[unlikely]] {
        if (!std::string_view(bytes(), end).starts_with(kCopyHeader)) {
          return Error("the server does not speak PostgreSQL's binary COPY");
        }
        start = bounds_[0] = kCopyHeader.size();
      }
      if (end < room() || IsWholeRow({bytes() + start, end - start})) [[likely]]
        break;
      ARROW_RETURN_NOT_OK(buffer_->Resize(buffer_->size() + buffer_->size() / 2));
    }
    if (std::string_view(bytes() + start, end - start) != kCopyTrailer) bounds_.push_back(end);
    return Status::OK();
  }

  Status End() {
    ended_ = true;
    ARROW_RETURN_NOT_OK(session_.LastReply());
    return at_end_();
  }

  Session& session_;
  std::function<Status()> at_end_;
  size_t most_rows_;
  Decoder decoder_;
  std::unique_ptr<arrow::ResizableBuffer> buffer_;
  std::vector<uint32_t> bounds_;
  bool is_verbatim_ = false;
  bool began_ = false;
  bool ended_ = false;
  std::optional<int64_t> refused_row_;
};

}  // namespace

Result<std::unique_ptr<RowStream>> StreamRows(Session& session, const std::string& select,
                                              Schema schema, const Rules& rules,
                                              std::function<Status()> at_end) {
  ARROW_ASSIGN_OR_RAISE(auto buffer, arrow::AllocateResizableBuffer(0));
  ARROW_RETURN_NOT_OK(session.Run(fmt::format("COPY ({}) TO STDOUT (FORMAT binary)", select)));
  return std::make_unique<CopyStream>(session, std::move(schema), rules, std::move(at_end),
                                      std::move(buffer));
}

}  // namespace ladle::postgres

#include "files/rolling_writer.h"

#include <algorithm>
#include <utility>

#include "values/rejection.h"

namespace ladle {
namespace {

class RollingWriter final : public Writer {
 public:
  explicit RollingWriter(RollingFiles files) : files_(std::move(files)) {}

  Status OpenNext() {
    rows_ = 0;
    bytes_ = 0;
    return files_.open(files_.locate(pieces_++)).Value(&writer_);
  }

  Status Write(const arrow::RecordBatch& batch) override {
    for (int64_t first = 0; first < batch.num_rows();) {
      if (bytes_ >= files_.bytes) {
        ARROW_RETURN_NOT_OK(FinishFile());
        ARROW_RETURN_NOT_OK(OpenNext());
      }
      const Batch slice = batch.Slice(first, RowsThatFit());
      ARROW_RETURN_NOT_OK(Within({[first](int64_t row) { return first + row; }},
                                 [&] { return writer_->Write(*slice); }));
      ARROW_ASSIGN_OR_RAISE(bytes_, writer_->BytesWritten());
      rows_ += slice->num_rows();
      first += slice->num_rows();
    }
    return Status::OK();
  }

  Result<Receipt> Finish() override {
    ARROW_RETURN_NOT_OK(FinishFile());
    return total_;
  }

 private:
  // Half of what the rows so far suggest, and no more than those, so that few go over.
  int64_t RowsThatFit() const {
    const int64_t row_bytes = bytes_ / std::max<int64_t>(rows_, 1) + 1;
    return std::min((files_.bytes - bytes_) / row_bytes / 2, rows_) + 1;
  }

  Status FinishFile() {
    ARROW_ASSIGN_OR_RAISE(const Receipt receipt, writer_->Finish());
    total_.rows += receipt.rows;
    total_.bytes += receipt.bytes;
    if (!total_.staged.empty()) total_.staged += kStagedSeparator;
    total_.staged += receipt.staged;
    return Status::OK();
  }

  RollingFiles files_;
  Receipt total_;
  int pieces_ = 0;
  // The rest are about the file that is open.
  std::unique_ptr<Writer> writer_;
  int64_t rows_ = 0;
  int64_t bytes_ = 0;
};

}  // namespace

Result<std::unique_ptr<Writer>> OpenRollingWriter(RollingFiles files) {
  auto writer = std::make_unique<RollingWriter>(std::move(files));
  ARROW_RETURN_NOT_OK(writer->OpenNext());
  return writer;
}

}  // namespace ladle

#include "hive/embedded/attempt.h"

#include <utility>

#include <arrow/util/byte_size.h>

namespace ladle::hive::embedded {
namespace {

constexpr int64_t kMostKeptBytes = int64_t{32} << 20;

}  // namespace

Status Attempt::Start(const Schema& columns, std::vector<bool> constants) {
  columns_ = columns;
  constants_ = std::move(constants);
  return keeps_back_ ? Status::OK() : Show();
}

Status Attempt::Write(const arrow::RecordBatch& batch) {
  if (has_shown_) return results_.Write(batch);
  batches_.push_back(batch.Slice(0));
  bytes_ += arrow::util::TotalBufferSize(batch);
  return bytes_ > kMostKeptBytes ? Show() : Status::OK();
}

Status Attempt::Show() {
  if (!columns_ || std::exchange(has_shown_, true)) return Status::OK();
  ARROW_RETURN_NOT_OK(results_.Start(*columns_, std::move(constants_)));
  for (const Batch& batch : std::exchange(batches_, {}))
    ARROW_RETURN_NOT_OK(results_.Write(*batch));
  return Status::OK();
}

Status Attempt::Finish() {
  for (std::string& line : reports_) results_.Report(std::move(line));
  return Show();
}

}  // namespace ladle::hive::embedded

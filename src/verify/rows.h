// A row as one run of bytes, which is the same for equal rows of both sides. Shorter texts sort
// first, so whole numbers are in order.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "values/spelling.h"

namespace ladle::verify {

// One side's half of a pair of columns.
struct Pick {
  std::optional<size_t> index;  // Without one, every value is NULL.
  Type own;
  Type other;
};

// For one thread.
class RowEncoder {
 public:
  static Result<RowEncoder> Make(const std::vector<Pick>& picks, const TimeZone& zone);

  // Row() then gives the rows of `batch`, while that lives.
  void Start(const arrow::RecordBatch& batch);
  // Valid until the next call.
  std::string_view Row(int64_t row);

 private:
  std::vector<Pick> picks_;
  std::vector<std::unique_ptr<Speller>> spellers_;
  std::vector<Cells> columns_;
  std::vector<std::string_view> nulls_;
  std::string row_;
};

// Takes a cell from the front of an encoded row. Nothing is NULL.
std::optional<std::string_view> TakeCell(std::string_view& row);

}  // namespace ladle::verify

#include "verify/rows.h"

#include <cstring>

#include "base/unaligned.h"

namespace ladle::verify {
namespace {

// A cell starts with 0 for NULL, with its size plus 1, or with this and four bytes of size.
constexpr unsigned char kLong = 255;
constexpr size_t kLongHeaderBytes = 1 + sizeof(uint32_t);

}  // namespace

Result<RowEncoder> RowEncoder::Make(const std::vector<Pick>& picks, const TimeZone& zone) {
  RowEncoder encoder;
  encoder.picks_ = picks;
  for (const Pick& pick : picks) {
    ARROW_ASSIGN_OR_RAISE(encoder.spellers_.emplace_back(),
                          MakeSpeller(pick.own, pick.other, zone));
  }
  return encoder;
}

void RowEncoder::Start(const arrow::RecordBatch& batch) {
  nulls_.resize(batch.num_rows());
  columns_.clear();
  for (size_t i = 0; i < picks_.size(); ++i) {
    const std::optional<size_t> index = picks_[i].index;
    columns_.push_back(index ? spellers_[i]->Spell(*batch.column_data(static_cast<int>(*index)))
                             : nulls_);
  }
}

std::string_view RowEncoder::Row(int64_t row) {
  size_t most = 0;
  for (const Cells& cells : columns_) most += kLongHeaderBytes + cells[row].size();
  if (row_.size() < most) row_.resize(most);
  char* out = row_.data();
  for (const Cells& cells : columns_) {
    const std::string_view cell = cells[row];
    if (cell.data() == nullptr) {
      *out++ = 0;
      continue;
    }
    if (cell.size() + 1 < kLong) {
      *out++ = static_cast<char>(cell.size() + 1);
    } else {
      *out++ = static_cast<char>(kLong);
      out = StoreBigEndian(out, static_cast<uint32_t>(cell.size()));
    }
    std::memcpy(out, cell.data(), cell.size());
    out += cell.size();
  }
  return {row_.data(), out};
}

std::optional<std::string_view> TakeCell(std::string_view& row) {
  const auto first = static_cast<unsigned char>(row[0]);
  row.remove_prefix(1);
  if (first == 0) return std::nullopt;
  size_t size = first - 1;
  if (first == kLong) {
    size = LoadBigEndian<uint32_t>(&row.front());
    row.remove_prefix(sizeof(uint32_t));
  }
  const std::string_view cell = row.substr(0, size);
  row.remove_prefix(size);
  return cell;
}

}  // namespace ladle::verify

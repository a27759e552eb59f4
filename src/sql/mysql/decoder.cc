#include "sql/mysql/decoder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sql/mysql/column_decoder.h"
#include "sql/mysql/wire.h"

namespace ladle::mysql {
namespace {

// So many rows stay in the fastest cache while one column after another is taken from them.
constexpr int kBlockRows = 128;

// A row starts with a zero and a bit for each NULL, of which the first two are not used.
constexpr size_t NullBit(size_t column) { return 8 + 2 + column; }

}  // namespace

Result<std::unique_ptr<RowDecoder>> RowDecoder::Make(std::vector<NativeType> sent,
                                                     std::span<const SqlColumn> columns,
                                                     ZeroDates zero_dates, const Rules& rules) {
  const Status changed = Transient(Error("the columns changed while they were being read"));
  if (sent.size() != columns.size()) return changed;
  std::vector<ColumnDecoder> decoders;
  decoders.reserve(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!decoders.emplace_back(std::move(sent[i]), columns[i], zero_dates, rules).is_possible()) {
      return At("column " + columns[i].name, changed);
    }
  }
  return std::unique_ptr<RowDecoder>(new RowDecoder(columns, std::move(decoders)));
}

RowDecoder::RowDecoder(std::span<const SqlColumn> columns, std::vector<ColumnDecoder> decoders)
    : schema_(ToArrow(SchemaOf(columns))),
      decoders_(std::move(decoders)),
      max_rows_(BatchRows(SchemaOf(columns))),
      header_bytes_((NullBit(columns.size()) + 7) / 8),
      // Values of fixed size are read unchecked, so a row that is cut short leads into this.
      padding_(header_bytes_ + columns.size() * sizeof(int64_t) + ColumnBuilder::kPadding) {
  Start();
}

RowDecoder::~RowDecoder() = default;

void RowDecoder::Start() {
  used_ = 0;
  starts_.assign(1, 0);
}

char* RowDecoder::Room(size_t size) {
  if (const size_t needed = used_ + size + padding_; needed > capacity_) {
    capacity_ = std::max(needed, std::min(2 * needed, 2 * kBatchBytes));
    auto larger = std::make_unique<char[]>(capacity_);
    std::copy_n(bytes_.get(), used_, larger.get());
    bytes_ = std::move(larger);
  }
  return bytes_.get() + used_;
}

const char* RowDecoder::RowStart(int64_t row) const {
  return bytes_.get() + starts_[row] + kPacketHeaderBytes;
}

void RowDecoder::Add(std::string_view row) {
  std::ranges::copy(row, Room(kPacketHeaderBytes + row.size()) + kPacketHeaderBytes);
  used_ += kPacketHeaderBytes + row.size();
  starts_.push_back(static_cast<uint32_t>(used_));
}

size_t RowDecoder::AddPackets(std::string_view packets) {
  size_t taken = 0;
  for (int64_t wanted = max_rows_ - rows(); wanted > 0; --wanted) {
    const size_t start = taken + kPacketHeaderBytes;
    // The end of the rows, or an error, does not start with a zero.
    if (start >= packets.size() || packets[start] != 0) break;
    const size_t end = start + (LoadBytes<uint32_t>(packets.data() + taken) & 0xffffff);
    if (end > packets.size()) break;
    taken = end;
    starts_.push_back(static_cast<uint32_t>(used_ + taken));
  }
  packets.copy(Room(taken), taken);
  used_ += taken;
  return taken;
}

Status RowDecoder::DecodeBlock(int64_t first, int count) {
  const char* bytes = bytes_.get();
  std::array<const char*, kBlockRows> starts;
  std::array<const char*, kBlockRows> cursors;
  for (int i = 0; i < count; ++i) {
    starts[i] = RowStart(first + i);
    cursors[i] = starts[i] + header_bytes_;
  }
  Block block{.starts = starts.data(),
              .cursors = cursors.data(),
              .first = first,
              .count = count,
              .end = bytes + used_};
  for (size_t column = 0; column < decoders_.size(); ++column) {
    block.null_bit = NullBit(column);
    ARROW_RETURN_NOT_OK(decoders_[column].Decode(block));
  }
  for (int i = 0; i < count; ++i) {
    if (cursors[i] != bytes + starts_[first + i + 1]) {
      return Error("the server sent a malformed row");
    }
  }
  return Status::OK();
}

Result<Batch> RowDecoder::Finish() {
  for (ColumnDecoder& decoder : decoders_) decoder.Start(rows());
  for (int64_t first = 0; first < rows(); first += kBlockRows) {
    ARROW_RETURN_NOT_OK(
        DecodeBlock(first, static_cast<int>(std::min<int64_t>(kBlockRows, rows() - first))));
  }
  std::vector<ColumnData> columns(decoders_.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(columns[i], decoders_[i].Finish(rows()));
  }
  return arrow::RecordBatch::Make(schema_, rows(), std::move(columns));
}

Cell RowDecoder::ValueAt(int64_t row, size_t column) const {
  const char* start = RowStart(row);
  const char* cursor = start + header_bytes_;
  Cell value;
  for (size_t i = 0; i <= column; ++i) {
    value.reset();
    if (!IsSet(start, NullBit(i))) value = decoders_[i].TakeText(cursor, bytes_.get() + used_);
  }
  return value;
}

}  // namespace ladle::mysql

#include <utility>

#include "files/codec.h"
#include "files/rcfile/container.h"
#include "files/writables.h"

namespace ladle::rcfile {
namespace {

using writables::AppendInt;
using writables::AppendText;
using writables::AppendVint;

constexpr int64_t kGroupBytes = int64_t{2} << 20;
constexpr int64_t kGroupRows = int64_t{1} << 20;

}  // namespace

Result<GroupWriter> GroupWriter::Open(const Location& file, size_t column_count, Codec codec) {
  GroupWriter writer;
  writer.codec_ = codec;
  writer.marker_ = NewMarker();
  writer.columns_.resize(column_count);
  writer.receipt_.staged = file.Name();
  std::string head(kMagic);
  head += static_cast<char>(codec != Codec::kNone);
  if (codec != Codec::kNone) AppendText(head, HadoopClassOf(codec));
  AppendInt(head, 1);
  AppendText(head, kColumnCountKey);
  AppendText(head, std::to_string(column_count));
  ARROW_ASSIGN_OR_RAISE(writer.out_, file.Create());
  ARROW_RETURN_NOT_OK(writer.out_->Write(head + writer.marker_));
  return writer;
}

void GroupWriter::Gathered::EndRun() {
  if (repeats > 0) AppendVint(sizes, ~std::exchange(repeats, 0));
}

void GroupWriter::Add(size_t column, std::span<const std::string_view> fields) {
  Gathered& gathered = columns_[column];
  for (const std::string_view field : fields) {
    gathered.bytes += field;
    if (std::ssize(field) == gathered.size) {
      ++gathered.repeats;
      continue;
    }
    gathered.EndRun();
    AppendVint(gathered.sizes, gathered.size = std::ssize(field));
  }
}

Status GroupWriter::EndRows(int64_t rows) {
  group_rows_ += rows;
  int64_t bytes = 0;
  for (const Gathered& column : columns_)
    bytes += std::ssize(column.bytes) + std::ssize(column.sizes);
  if (bytes >= kMostBlockBytes - kGroupBytes) return RowTooLarge();
  return bytes < kGroupBytes && group_rows_ < kGroupRows ? Status::OK() : Flush();
}

Status GroupWriter::Pack(std::string_view plain, std::string& out) const {
  if (codec_ != Codec::kNone) return CompressBlock(codec_, Framing::kHadoop, plain, out);
  out += plain;
  return Status::OK();
}

Status GroupWriter::Flush() {
  if (group_rows_ == 0) return Status::OK();
  std::string key;
  std::string values;
  AppendVint(key, group_rows_);
  for (Gathered& column : columns_) {
    const int64_t start = std::ssize(values);
    ARROW_RETURN_NOT_OK(Pack(column.bytes, values));
    column.EndRun();
    AppendVint(key, std::ssize(values) - start);
    AppendVint(key, std::ssize(column.bytes));
    AppendText(key, column.sizes);
    column.bytes.clear();
    column.sizes.clear();
    column.size = -1;
  }
  std::string packed_key;
  ARROW_RETURN_NOT_OK(Pack(key, packed_key));
  std::string head;
  if (receipt_.rows > 0) {
    AppendInt(head, -1);
    head += marker_;
  }
  for (const size_t size : {key.size() + values.size(), key.size(), packed_key.size()})
    AppendInt(head, static_cast<int32_t>(size));
  receipt_.rows += std::exchange(group_rows_, 0);
  ARROW_RETURN_NOT_OK(out_->Write(head + packed_key));
  return out_->Write(values);
}

Result<Receipt> GroupWriter::Finish() {
  ARROW_RETURN_NOT_OK(Flush());
  ARROW_ASSIGN_OR_RAISE(receipt_.bytes, out_->Tell());
  ARROW_RETURN_NOT_OK(out_->Close());
  return receipt_;
}

}  // namespace ladle::rcfile

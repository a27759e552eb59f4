#include <algorithm>
#include <array>

#include "files/codec.h"
#include "files/sequence/container.h"
#include "files/writables.h"

namespace ladle::sequence {
namespace {

using writables::AppendInt;
using writables::AppendText;
using writables::AppendVint;

constexpr size_t kBlockBytes = size_t{512} * 1024;

}  // namespace

Result<ValueWriter> ValueWriter::Open(const Location& file, const Header& header) {
  const bool compresses = header.codec != Codec::kNone;
  std::string head(kMagic);
  AppendText(head, header.key_class);
  AppendText(head, header.value_class);
  head.append(2, static_cast<char>(compresses));
  if (compresses) AppendText(head, HadoopClassOf(header.codec));
  AppendInt(head, static_cast<int32_t>(header.metadata.size()));
  for (const auto& [key, value] : header.metadata) {
    AppendText(head, key);
    AppendText(head, value);
  }
  const std::string marker = NewMarker();

  ValueWriter writer;
  writer.codec_ = header.codec;
  AppendInt(writer.marker_, -1);
  writer.marker_ += marker;
  writer.adds_keys_ = header.value_class == kNullClass;
  if (!writer.adds_keys_)
    writer.key_bytes_ = header.key_class == kLongClass ? sizeof(int64_t) : sizeof(int32_t);
  writer.prefix_bytes_ = compresses ? 0 : 2 * sizeof(int32_t) + writer.key_bytes_;
  writer.receipt_.staged = file.Name();
  ARROW_ASSIGN_OR_RAISE(writer.out_, file.Create());
  ARROW_RETURN_NOT_OK(writer.out_->Write(head + marker));
  return writer;
}

char* ValueWriter::PutKey(char* out, int64_t row) const {
  return key_bytes_ == sizeof row ? StoreBigEndian(out, row) : StoreBigEndian<int32_t>(out, 0);
}

Status ValueWriter::Add(const char* end) {
  char* const start = values_.Reserve(0);
  const int64_t size = end - start - static_cast<int64_t>(prefix_bytes_);
  if (size >= kMostBlockBytes - static_cast<int64_t>(kBlockBytes)) return RowTooLarge();
  if (codec_ == Codec::kNone && adds_keys_) {
    StoreBigEndian(StoreBigEndian(start, static_cast<int32_t>(size)), static_cast<int32_t>(size));
  } else if (codec_ == Codec::kNone) {
    PutKey(
        StoreBigEndian(StoreBigEndian(start, static_cast<int32_t>(key_bytes_ + size)), key_bytes_),
        receipt_.rows);
  } else {
    AppendVint(value_sizes_, size);
  }
  values_.Keep(end);
  ++receipt_.rows;
  return values_.size() < kBlockBytes ? Status::OK() : Flush();
}

Result<std::string> ValueWriter::PackBlock() const {
  const int64_t count = receipt_.rows - flushed_rows_;
  const std::string key_sizes(count, static_cast<char>(key_bytes_));
  std::string keys(count * key_bytes_, '\0');
  for (int64_t i = 0; i < count && !adds_keys_; ++i)
    PutKey(&keys[i * key_bytes_], flushed_rows_ + i);
  std::string block;
  AppendVint(block, count);
  std::string packed;
  std::array<std::string_view, 4> parts = {key_sizes, keys, value_sizes_, values_.bytes()};
  if (adds_keys_) std::ranges::rotate(parts, parts.begin() + 2);
  for (const std::string_view part : parts) {
    packed.clear();
    ARROW_RETURN_NOT_OK(CompressBlock(codec_, Framing::kHadoop, part, packed));
    AppendText(block, packed);
  }
  return block;
}

Status ValueWriter::Flush() {
  if (flushed_rows_ == receipt_.rows) return Status::OK();
  if (codec_ != Codec::kNone || flushed_rows_ > 0) ARROW_RETURN_NOT_OK(out_->Write(marker_));
  if (codec_ == Codec::kNone) {
    ARROW_RETURN_NOT_OK(out_->Write(values_.bytes()));
  } else {
    ARROW_ASSIGN_OR_RAISE(const std::string block, PackBlock());
    ARROW_RETURN_NOT_OK(out_->Write(block));
  }
  values_.Clear();
  value_sizes_.clear();
  flushed_rows_ = receipt_.rows;
  return Status::OK();
}

Result<Receipt> ValueWriter::Finish() {
  ARROW_RETURN_NOT_OK(Flush());
  ARROW_ASSIGN_OR_RAISE(receipt_.bytes, out_->Tell());
  ARROW_RETURN_NOT_OK(out_->Close());
  return receipt_;
}

}  // namespace ladle::sequence

#include "files/text/window.h"

#include <algorithm>
#include <cstring>

#include <arrow/memory_pool.h>

#include "files/codec.h"
#include "files/codecs/lzop.h"
#include "files/text/bytes.h"

namespace ladle::text {
namespace {

// Small enough that the text, its fields and their values all stay in cache.
constexpr size_t kReadBytes = size_t{256} * 1024;
constexpr size_t kLargestReadBytes = size_t{64} << 20;

Status Unreadable(const DataFile& file, const Status& cause) {
  return Status::IOError(
      "cannot read ", file.location.url, ": ", cause.message(),
      IsCompressed(file.location.path) ? "; the file is damaged, cut short or misnamed" : "");
}

Result<codecs::Input> TextFrom(const DataFile& file, Codec codec, int64_t offset) {
  ARROW_ASSIGN_OR_RAISE(auto opened, file.location.Open());
  if (codec == Codec::kLzop) {
    const Result<codecs::Input> text = codecs::ReadLzopFrom(opened, offset);
    return text.ok() ? text : Unreadable(file, text.status());
  }
  ARROW_ASSIGN_OR_RAISE(auto raw, arrow::io::RandomAccessFile::GetStream(std::move(opened), offset,
                                                                         file.size - offset));
  return Decompress(codec, std::move(raw));
}

}  // namespace

Result<int64_t> Window::TextOffset(const DataFile& file, int64_t byte) {
  if (byte == 0 || !IsCompressed(file.location.path)) return byte;
  ARROW_ASSIGN_OR_RAISE(const auto opened, file.location.Open());
  const Result<int64_t> offset = codecs::LzopTextBefore(*opened, byte);
  return offset.ok() ? offset : Unreadable(file, offset.status());
}

Result<Window> Window::Open(const DataFile& file, int64_t offset, const Unpack& unpack) {
  ARROW_ASSIGN_OR_RAISE(const Codec codec, At(file.location.url, CodecOfFile(file.location.path)));
  Window window;
  window.file_ = file;
  window.compressed_ = codec != Codec::kNone || unpack;
  window.offset_ = offset;
  ARROW_ASSIGN_OR_RAISE(window.stream_, unpack ? unpack(file) : TextFrom(file, codec, offset));
  // Arrow's own pool would keep each size that a long record has outgrown.
  ARROW_ASSIGN_OR_RAISE(window.buffer_,
                        arrow::AllocateResizableBuffer(kPadding, arrow::system_memory_pool()));
  return window;
}

Status Window::Advance(size_t count) {
  size_ -= count;
  offset_ += static_cast<int64_t>(count);
  std::memmove(buffer_->mutable_data(), buffer_->data() + count, size_);

  // A long record doubles the window, so that it is looked through only a few times.
  const size_t wanted = std::clamp(size_, kReadBytes, kLargestReadBytes);
  ARROW_RETURN_NOT_OK(buffer_->Resize(static_cast<int64_t>(size_ + wanted + kPadding),
                                      /*shrink_to_fit=*/false));
  const Result<int64_t> read =
      stream_->Read(static_cast<int64_t>(wanted), buffer_->mutable_data() + size_);
  if (!read.ok()) return Unreadable(file_, read.status());
  size_ += *read;
  is_last_ = std::cmp_less(*read, wanted);
  if (is_last_ && !compressed_ && offset_ + static_cast<int64_t>(size_) < file_.size) {
    return Status::IOError(file_.location.url, " became shorter while it was read; try again");
  }
  return Status::OK();
}

}  // namespace ladle::text

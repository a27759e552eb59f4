#include "fs/positional_input.h"

#include <algorithm>

#include <arrow/buffer.h>

namespace ladle {

Result<int64_t> PositionalInput::ReadAt(int64_t position, int64_t size, bool may_be_short,
                                        void* out) {
  const int64_t count = Available(position, size);
  if (position < 0 || size < 0 || (count < size && !may_be_short)) {
    return Error("{} has no {} bytes at offset {}", url_, size, position);
  }
  if (count > 0) ARROW_RETURN_NOT_OK(Fill(position, std::span(static_cast<char*>(out), count)));
  return count;
}

Result<std::shared_ptr<arrow::Buffer>> PositionalInput::ReadAt(int64_t position, int64_t size,
                                                               bool may_be_short) {
  ARROW_ASSIGN_OR_RAISE(auto buffer, arrow::AllocateBuffer(Available(position, size)));
  ARROW_RETURN_NOT_OK(ReadAt(position, size, may_be_short, buffer->mutable_data()));
  return buffer;
}

Result<int64_t> PositionalInput::Read(int64_t size, void* out) {
  ARROW_ASSIGN_OR_RAISE(const int64_t count, ReadAt(position_, size, true, out));
  position_ += count;
  return count;
}

Result<std::shared_ptr<arrow::Buffer>> PositionalInput::Read(int64_t size) {
  ARROW_ASSIGN_OR_RAISE(auto buffer, ReadAt(position_, size, true));
  position_ += buffer->size();
  return buffer;
}

Status PositionalInput::Seek(int64_t position) {
  position_ = position;
  return Status::OK();
}

int64_t PositionalInput::Available(int64_t position, int64_t size) const {
  return std::clamp<int64_t>(size, 0, size_ - std::clamp<int64_t>(position, 0, size_));
}

}  // namespace ladle

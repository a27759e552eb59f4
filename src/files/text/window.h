#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include "base/status.h"
#include "files/data_file.h"

namespace ladle::text {

// Gives all the text that a container holds.
using Unpack = std::function<Result<std::shared_ptr<arrow::io::InputStream>>(const DataFile&)>;

// A piece of a file's text, after any decompression, that moves forward through it.
class Window {
 public:
  // Where in the text a range that starts at this byte of the file does. The two differ for lzop.
  static Result<int64_t> TextOffset(const DataFile& file, int64_t byte);

  // Starts empty, at `offset` of the text. For any codec but lzop, and with `unpack`, that must be
  // 0.
  static Result<Window> Open(const DataFile& file, int64_t offset, const Unpack& unpack = {});

  // Padded.
  std::string_view text() const { return {buffer_->data_as<char>(), size_}; }
  std::span<char> mutable_text() { return {buffer_->mutable_data_as<char>(), size_}; }
  int64_t offset() const { return offset_; }
  // Whether text() reaches the end of the file.
  bool is_last() const { return is_last_; }

  // Drops the first `count` bytes, and reads more after the others.
  Status Advance(size_t count);

 private:
  DataFile file_;
  bool compressed_ = false;
  std::shared_ptr<arrow::io::InputStream> stream_;
  std::unique_ptr<arrow::ResizableBuffer> buffer_;
  size_t size_ = 0;
  int64_t offset_ = 0;
  bool is_last_ = false;
};

}  // namespace ladle::text

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include <arrow/io/interfaces.h>

#include "base/status.h"

namespace ladle {

// All of Arrow's ways to read a file of a known size, made from one.
class PositionalInput : public arrow::io::RandomAccessFile {
 public:
  PositionalInput(std::string url, int64_t size) : url_(std::move(url)), size_(size) {}

  using RandomAccessFile::ReadAt;
  Result<int64_t> ReadAt(int64_t position, int64_t size, bool may_be_short, void* out) final;
  Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t position, int64_t size,
                                                bool may_be_short) final;
  Result<int64_t> Read(int64_t size, void* out) final;
  Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) final;
  Status Seek(int64_t position) final;
  Result<int64_t> Tell() const final { return position_; }
  Result<int64_t> GetSize() final { return size_; }

 protected:
  // `out` is not empty, and ends within the file. Must be thread-safe.
  virtual Status Fill(int64_t position, std::span<char> out) = 0;

  const std::string& url() const { return url_; }
  // How many of `size` bytes from `position` on the file has.
  int64_t Available(int64_t position, int64_t size) const;

 private:
  std::string url_;
  int64_t size_;
  int64_t position_ = 0;
};

}  // namespace ladle

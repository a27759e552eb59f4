#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>

namespace ladle::hbase {

// Bytes that grow at the end, and are not cleared first.
class Buffer {
 public:
  // Adds `count` bytes, and returns where to write them.
  char* Extend(size_t count) {
    if (size_ + count > capacity_) [[unlikely]]
      Grow(size_ + count);
    size_ += count;
    return bytes_.get() + size_ - count;
  }
  void Truncate(size_t size) { size_ = size; }

  char* data() { return bytes_.get(); }
  size_t size() const { return size_; }
  std::string_view view() const { return {bytes_.get(), size_}; }

 private:
  void Grow(size_t needed) {
    capacity_ = std::max(needed, 2 * capacity_);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
    std::copy_n(bytes_.get(), size_, larger.get());
    bytes_ = std::move(larger);
  }

  std::unique_ptr<char[]> bytes_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace ladle::hbase

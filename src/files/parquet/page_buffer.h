#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>

#include "base/unaligned.h"

namespace ladle {

// Bytes that are appended through a pointer.
class PageBuffer {
 public:
  // Spare bytes after any room, for loads and stores of whole vectors.
  static constexpr size_t kPadding = 64;

  // Room for `size` more bytes. Write there, and pass the end to EndAt().
  char* Room(size_t size) {
    if (size_ + size + kPadding > capacity_) [[unlikely]] {
      capacity_ = std::max(size_ + size + kPadding, capacity_ + capacity_ / 2);
      auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
      std::copy_n(data_.get(), size_, larger.get());
      data_ = std::move(larger);
    }
    return data_.get() + size_;
  }
  void EndAt(const char* end) { size_ = end - data_.get(); }

  void Append(std::string_view bytes) {
    EndAt(std::copy_n(bytes.data(), bytes.size(), Room(bytes.size())));
  }
  void Clear() { size_ = 0; }

  std::string_view view() const { return {data_.get(), size_}; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }

 private:
  std::unique_ptr<char[]> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace ladle

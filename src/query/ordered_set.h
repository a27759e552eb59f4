#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ladle::query {

// Distinct runs of bytes, in the order in which they first came. It allocates nothing for each.
class OrderedSet {
 public:
  size_t size() const { return ends_.size(); }

  std::string_view operator[](size_t index) const {
    const size_t begin = index == 0 ? 0 : ends_[index - 1];
    return {bytes_.data() + begin, ends_[index] - begin};
  }

  // Tells whether it was new.
  bool Insert(std::string_view value) {
    if (size() < kMostScanned) {
      for (size_t i = 0; i < size(); ++i) {
        if ((*this)[i] == value) return false;
      }
    } else {
      if (2 * size() > slots_.size()) Grow();
      uint32_t& slot = SlotOf(value);
      if (slot != 0) return false;
      slot = static_cast<uint32_t>(size() + 1);
    }
    ends_.push_back(bytes_.append(value).size());
    return true;
  }

  void Clear() {
    bytes_.clear();
    ends_.clear();
    slots_.clear();
  }

 private:
  static constexpr size_t kMostScanned = 4;

  uint32_t& SlotOf(std::string_view value) {
    for (size_t at = std::hash<std::string_view>()(value);; ++at) {
      uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0 || (*this)[slot - 1] == value) return slot;
    }
  }

  void Grow() {
    slots_.assign(slots_.empty() ? 16 * kMostScanned : 4 * slots_.size(), 0);
    for (size_t i = 0; i < size(); ++i) SlotOf((*this)[i]) = static_cast<uint32_t>(i + 1);
  }

  std::string bytes_;  // The values, end to end.
  std::vector<size_t> ends_;
  std::vector<uint32_t> slots_;  // A hash table of their numbers, from 1.
};

}  // namespace ladle::query

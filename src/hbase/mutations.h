// Puts and deletes, written straight in the wire's form.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/unaligned.h"
#include "hbase/buffer.h"

namespace ladle::hbase {

// HBase's own limit is a little higher, and depends on the table's name.
inline constexpr size_t kMostKeyBytes = 32'000;
// What HBase counts for a cell, besides its key, its name and its value.
inline constexpr size_t kCellOverheadBytes = 24;
// A call of this size fits the usual frame.
inline constexpr size_t kCallBytes = size_t{1} << 20;

// The rows of one call. The gateway does all its puts before all its deletes.
class Mutations {
 public:
  Mutations() { Clear(); }

  void StartRow(std::string_view key) {
    row_at_ = bytes_.size();
    char* out = StoreString(bytes_.Extend(kStringBytes + key.size() + kListBytes), 1, key);
    count_at_ = StoreList(out) - bytes_.data();
    count_ = 0;
  }
  void Put(std::string_view cell, std::string_view value) {
    char* out = bytes_.Extend(2 * kStringBytes + cell.size() + value.size() + 1);
    *StoreString(StoreString(out, 2, cell), 3, value) = kStop;
    ++count_;
  }
  // Removes all versions of a cell, or of a family's cells if the name has no colon.
  void Delete(std::string_view cell) {
    char* out =
        StoreField(bytes_.Extend(kFieldBytes + 1 + kStringBytes + cell.size() + 1), kBool, 1);
    *out++ = 1;
    *StoreString(out, 2, cell) = kStop;
    ++count_;
  }
  // Returns the row's bytes, which last until the next call.
  std::string_view EndRow() {
    *bytes_.Extend(1) = kStop;
    StoreBigEndian(bytes_.data() + count_at_, count_);
    ++rows_;
    return bytes_.view().substr(row_at_);
  }

  // Takes back the row that was just ended.
  void DropRow() {
    bytes_.Truncate(row_at_);
    --rows_;
  }
  // Adds one that EndRow() has returned elsewhere.
  void AddRow(std::string_view row) {
    std::ranges::copy(row, bytes_.Extend(row.size()));
    ++rows_;
  }

  int rows() const { return rows_; }
  size_t size() const { return bytes_.size(); }

  // The second argument of mutateRows.
  std::string_view Encoded() {
    StoreBigEndian(StoreList(bytes_.data()), rows_);
    return bytes_.view();
  }
  void Clear() {
    bytes_.Truncate(0);
    bytes_.Extend(kListBytes);
    rows_ = 0;
  }

 private:
  enum Type : char { kStop = 0, kBool = 2, kString = 11, kStruct = 12, kList = 15 };
  static constexpr size_t kFieldBytes = 3;
  static constexpr size_t kStringBytes = kFieldBytes + sizeof(int32_t);
  static constexpr size_t kListBytes = kFieldBytes + 1 + sizeof(int32_t);

  static char* StoreField(char* out, Type type, int16_t number) {
    *out++ = type;
    return StoreBigEndian(out, number);
  }
  static char* StoreString(char* out, int16_t number, std::string_view text) {
    out = StoreBigEndian(StoreField(out, kString, number), static_cast<int32_t>(text.size()));
    return std::ranges::copy(text, out).out;
  }
  // Both lists are a second field, and of structs. Returns where the count goes.
  static char* StoreList(char* out) {
    out = StoreField(out, kList, 2);
    *out++ = kStruct;
    return out;
  }

  Buffer bytes_;
  int32_t rows_ = 0;
  size_t row_at_ = 0;
  size_t count_at_ = 0;
  int32_t count_ = 0;
};

}  // namespace ladle::hbase

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "files/text/decoder.h"

namespace ladle::serde {

// A column of any type, gathered row by row. Its flat values stay as they were written until
// Finish() decodes each kind of them at once.
class CellTree {
 public:
  using MakeLeaf = std::function<Result<std::unique_ptr<text::ColumnDecoder>>(const Column&)>;

  // Each part takes the column's name, for messages.
  static Result<CellTree> Make(const Column& column, const MakeLeaf& make_leaf);

  const Column& column() const { return column_; }
  Kind kind() const { return column_.type.kind; }
  std::vector<CellTree>& children() { return children_; }
  size_t size() const { return leaf_ != nullptr ? cells_.size() : is_valid_.size(); }

  // `cell` is padded.
  void AddFlat(std::string_view cell) { cells_.push_back(cell); }
  // After its elements. A struct's fields that have had no value get NULL.
  void EndNested(bool is_valid = true);
  void AddNull() { leaf_ != nullptr ? AddFlat({}) : EndNested(false); }
  // Also drops the elements of a value that has not ended.
  void Truncate(size_t size);

  // Leaves it empty. Of a map's repeated keys the last wins.
  Result<ColumnData> Finish(text::Scratch& scratch);

 private:
  Column column_;
  std::unique_ptr<text::ColumnDecoder> leaf_;
  std::vector<std::string_view> cells_;
  std::vector<CellTree> children_;
  std::vector<uint8_t> is_valid_;
  std::vector<int32_t> offsets_ = {0};
};

}  // namespace ladle::serde

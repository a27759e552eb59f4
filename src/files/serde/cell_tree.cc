#include "files/serde/cell_tree.h"

#include <utility>

#include "files/nested_columns.h"
#include "files/text/offsets.h"

namespace ladle::serde {

Result<CellTree> CellTree::Make(const Column& column, const MakeLeaf& make_leaf) {
  CellTree tree;
  tree.column_ = column;
  if (!IsNested(column.type.kind)) ARROW_RETURN_NOT_OK(make_leaf(column).Value(&tree.leaf_));
  for (Column child : column.type.children) {
    child.name = column.name;
    ARROW_ASSIGN_OR_RAISE(tree.children_.emplace_back(), Make(child, make_leaf));
  }
  return tree;
}

void CellTree::EndNested(bool is_valid) {
  is_valid_.push_back(is_valid ? 1 : 0);
  const bool is_struct = kind() == Kind::kStruct;
  offsets_.push_back(static_cast<int32_t>(is_struct ? size() : children_[0].size()));
  if (!is_struct) return;
  for (CellTree& child : children_) {
    if (child.size() < size()) child.AddNull();
  }
}

void CellTree::Truncate(size_t size) {
  if (leaf_ != nullptr) return cells_.resize(size);
  is_valid_.resize(size);
  offsets_.resize(size + 1);
  for (CellTree& child : children_) child.Truncate(offsets_.back());
}

Result<ColumnData> CellTree::Finish(text::Scratch& scratch) {
  if (leaf_ != nullptr) {
    Result<ColumnData> data = leaf_->Decode(cells_, /*is_plain=*/true, scratch);
    cells_.clear();
    return data;
  }
  Elements elements = {.offsets = std::exchange(offsets_, {0})};
  for (CellTree& child : children_) {
    ARROW_ASSIGN_OR_RAISE(
        elements.children.emplace_back(),
        Within(text::ElementsAt(elements.offsets), [&] { return child.Finish(scratch); }));
  }
  ARROW_RETURN_NOT_OK(DropUnusableEntries(column_.type, elements));
  return MakeNested(column_.type, std::exchange(is_valid_, {}), std::move(elements));
}

}  // namespace ladle::serde

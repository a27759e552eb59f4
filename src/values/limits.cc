#include "values/limits.h"

#include <algorithm>

namespace ladle {
namespace {

bool IsDeeperThan(const Type& type, int levels) {
  return levels < 1 ||
         std::ranges::any_of(
             type.children,
             [&](const Column& child) { return IsDeeperThan(child.type, levels - 1); });
}

}  // namespace

Status CheckColumnCount(size_t count) {
  if (count <= kMostColumns) return Status::OK();
  return Error("there are more than {} columns; divide them among several tables", kMostColumns);
}

Status CheckDepth(const Type& type) {
  if (!IsDeeperThan(type, kDeepestType)) return Status::OK();
  return Error("the type is nested deeper than {} levels; flatten it", kDeepestType);
}

Status CheckShape(const Schema& columns) {
  for (const Column& column : columns)
    ARROW_RETURN_NOT_OK(At("column " + column.name, CheckDepth(column.type)));
  return CheckColumnCount(columns.size());
}

}  // namespace ladle

// How large a row and its type may be, whatever they come from. docs/limits.md has every limit.
#pragma once

#include <cstddef>

#include "base/status.h"
#include "values/type.h"

namespace ladle {

inline constexpr size_t kMostColumns = 10'000;
inline constexpr int kDeepestType = 64;
// Text takes three bytes for each of a binary value's.
inline constexpr size_t kLongestRecord = size_t{512} << 20;

Status CheckColumnCount(size_t count);
Status CheckDepth(const Type& type);
// Both.
Status CheckShape(const Schema& columns);

}  // namespace ladle

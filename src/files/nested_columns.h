// Taking columns of arrays, maps and structs apart, and putting them together.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/status.h"
#include "values/batch.h"
#include "values/type.h"

namespace ladle {

// A struct counts as one element, whether it is NULL or not.
struct Elements {
  std::vector<int32_t> offsets = {0};  // Where each row's elements begin, from 0.
  arrow::ArrayDataVector children;     // One for each of the type's.
};

Elements ElementsOf(const arrow::ArrayData& data, Kind kind);

// `is_valid` has a byte for each row.
Result<ColumnData> MakeNested(const Type& type, std::span<const uint8_t> is_valid,
                              Elements elements);

Result<ColumnData> TakeRows(const ColumnData& data, std::vector<int32_t> rows);

enum class RepeatedKey { kFirstWins, kLastWins };

// The entries of maps that are left without NULL keys and repeated ones. Changes `offsets` to suit.
std::vector<int32_t> UsableEntries(const Type& key_type, const arrow::ArrayData& keys,
                                   RepeatedKey repeated, std::span<int32_t> offsets);

// Leaves a map with those, where the last wins. Other types keep all their elements.
Status DropUnusableEntries(const Type& type, Elements& elements);

}  // namespace ladle

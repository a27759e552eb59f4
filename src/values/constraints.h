#pragma once

#include "base/status.h"
#include "values/batch.h"
#include "values/rules.h"
#include "values/type.h"

namespace ladle {

// The row of a nested column that holds row `part_row` of its children.
int64_t RowOfPart(const arrow::ArrayData& data, Kind kind, int64_t part_row);

// Whether each value of a column of bytes is UTF-8.
bool IsAllUtf8(const ColumnView& view);

// Holds data that has the column's Arrow type to the rest of what the column declares: NOT NULL,
// precision, length, UTF-8 and the calendar. Returns `data` itself, unless an allowance let some
// value be changed.
Result<ColumnData> Constrain(const ColumnData& data, const Column& column, const Rules& rules);

}  // namespace ladle

// Values as the hive command prints them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/record_batch.h>

#include "values/type.h"

namespace ladle::hive {

// Appends a line for each row, with tabs between the values. Hive pads a decimal to its scale,
// except in the columns that `constants` marks.
void PrintRows(const Schema& schema, const arrow::RecordBatch& batch, std::string& out,
               const std::vector<bool>& constants = {});

// Gives `take` each value of one column, and nothing for a NULL.
void PrintCells(const Type& type, const arrow::ArrayData& column, bool is_constant,
                const std::function<void(std::optional<std::string_view>)>& take);

}  // namespace ladle::hive

// What table functions are written with. Each builds Generator::sql, with a struct of the columns
// for its type.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "hive/functions/call.h"

namespace ladle::hive {

// A row for each item of `array`. If there are several columns, an item is a struct of them.
Expression RowsOf(const Call& call, Expression array, Schema columns);

// Sets those of the `values` that `text` has for the `names`. Each thread has a copy of its own,
// and the values need last only until its next call.
using Lookup = std::function<void(std::string_view text, std::span<const std::string_view> names,
                                  std::span<std::optional<std::string_view>> values)>;

// One row of strings: what the first argument holds under each of the others.
Expression Tuple(const Call& call, Lookup lookup);

}  // namespace ladle::hive

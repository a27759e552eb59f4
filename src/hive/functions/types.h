// Hive's rules for the type that values of several types come to share.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "hive/functions/expression.h"
#include "hive/functions/functions.h"
#include "values/type.h"

namespace ladle::hive {

// The decimal that holds any value of an integer or decimal type.
Type AsDecimal(const Type& type);

// The same type with binary for each string.
Type AsBytes(Type type);

constexpr int WholeDigits(const Type& decimal) { return decimal.precision - decimal.scale; }

// Of a signed integer.
constexpr int BitsOf(Kind kind) {
  return 8 << (static_cast<int>(kind) - static_cast<int>(Kind::kInt8));
}

// Of the branches of a CASE, or the items of an array. A string wins over a number or a date.
std::optional<Type> CommonType(const Type& a, const Type& b);

// Converts the values, which are `what`, to their common type, and returns that.
Result<Type> Unify(Functions& functions, std::span<Expression* const> values,
                   std::string_view what);

// Every `step`th of the values, from `first` on.
std::vector<Expression*> Every(std::span<Expression> values, size_t first = 0, size_t step = 1);

}  // namespace ladle::hive

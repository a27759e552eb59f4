// Names, strings and types in DuckDB's SQL.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "values/type.h"

namespace ladle::query {

// Quoted. DuckDB ignores letter case even so.
std::string SqlName(std::string_view name);

// A VARCHAR with exactly these bytes, whatever they are.
std::string SqlString(std::string_view bytes);

// The one of `texts` that `index_sql` gives, counting from 0.
std::string SqlChoice(std::span<const std::string> texts, std::string_view index_sql);

// A string of any length is VARCHAR, and so is kNumeric. kNull is INTEGER, and kTime is BIGINT.
std::string SqlType(const Type& type);

}  // namespace ladle::query

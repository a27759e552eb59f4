#pragma once

#include <string_view>

#include <duckdb.h>

#include "base/status.h"

namespace ladle::query {

// Every session has this aggregate, of VARCHAR and of BIGINT. It gives a list of the values other
// than NULL in the order in which they first came, which list(DISTINCT x) loses, and holds each
// just once. It takes no OVER and no ORDER BY, for which DuckDB's C API is not fit.
inline constexpr std::string_view kDistinctValues = "distinct_values";

Status RegisterDistinctValues(duckdb_connection connection);

}  // namespace ladle::query

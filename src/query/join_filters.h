#pragma once

#include <duckdb.h>

namespace ladle::query {

// DuckDB 1.5.1 hands what a join's one side holds down to the scans of the other, as a filter.
// Where that passes a grouping or a sort, the scan can start before the filter is filled, and drop
// rows. Where it passes a limit, other rows are chosen. This keeps such filters to the scans that
// feed their join directly.
void KeepJoinFiltersSafe(duckdb_connection connection);

}  // namespace ladle::query

// Keeps queries from the parts of DuckDB 1.5.1's optimizer that give wrong answers.
// tests/e2e/hive/test_hive_optimizer.py has those that HiveQL is known to reach.
#pragma once

#include <string>
#include <string_view>

#include <duckdb.h>

namespace ladle::query {

// Takes the arguments of read_parquet(), and believes none of the files' statistics.
inline constexpr std::string_view kReadParquetWarily = "parquet_scan";

// Values for the setting disabled_optimizers.
std::string FaultyPasses();
std::string AllPasses();

// For the faults inside passes that are too useful to disable.
void GuardOptimizer(duckdb_connection connection);

}  // namespace ladle::query

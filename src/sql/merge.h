// Updates and upserts in standard SQL, for any key, with or without an index. The server's own
// collation decides which keys are equal.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "sql/connection.h"
#include "sql/load_plan.h"

namespace ladle {

inline constexpr std::string_view kUnmatchedLines = "Lines that matched no row and changed nothing";

// The loader takes the plan's columns and then a kInt64 that grows from line to line, so that the
// last of equal keys can win. The arguments must outlive it.
Result<std::unique_ptr<Loader>> StartMerge(Connection& connection, const LoadPlan& plan,
                                           const Rules& rules);

// What such a loader changes the table by, once the rows are in a temporary one. Runs nothing.
std::vector<std::string> DescribeMerge(Connection& connection, const LoadPlan& plan,
                                       const Rules& rules);

}  // namespace ladle

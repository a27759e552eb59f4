#pragma once

#include <optional>
#include <string>

#include "base/status.h"
#include "hive/analysis/context.h"
#include "hive/analysis/expressions.h"
#include "hive/analysis/queries.h"

namespace ladle::hive::analysis {

// What a number such as that of ORDER BY 2 says. Nothing for any other expression.
std::optional<size_t> PositionOf(const Node& node);

// Hive drops the ORDER BY of a subquery that has no LIMIT.
bool Sorts(const Query& query, Role role);

// The query's ORDER BY and LIMIT clauses in SQL. The place's aliases are the query's columns.
Result<std::string> OrderAndLimitSql(Context& context, const Query& query, Role role,
                                     const Place& place);

}  // namespace ladle::hive::analysis

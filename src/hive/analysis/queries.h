// Whole queries: WITH, set operations and VALUES, and the order and number of their rows.
#pragma once

#include "base/status.h"
#include "hive/analysis/context.h"
#include "hive/analysis/scope.h"
#include "hive/syntax/query.h"

namespace ladle::hive::analysis {

enum class Role { kOutermost, kSubquery };

// The SQL is a SELECT in parentheses, with exactly the relation's columns.
Result<Relation> AnalyseQuery(Context& context, const Query& query, const Scope& outer,
                              Role role = Role::kSubquery);

}  // namespace ladle::hive::analysis

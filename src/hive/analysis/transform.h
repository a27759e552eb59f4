#pragma once

#include "base/status.h"
#include "hive/analysis/context.h"
#include "hive/analysis/scope.h"
#include "hive/syntax/query.h"

namespace ladle::hive::analysis {

// The rows that the program of a SELECT prints. Their order and LIMIT are left to the caller.
Result<Relation> AnalyseTransform(Context& context, const Query& query, const Scope& outer);

}  // namespace ladle::hive::analysis

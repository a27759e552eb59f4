// What a name in FROM stands for: a query of WITH, a view, or a table, which may be sampled.
#pragma once

#include "base/status.h"
#include "hive/analysis/context.h"
#include "hive/analysis/scope.h"
#include "hive/syntax/query.h"

namespace ladle::hive::analysis {

// For an item whose source is a TableName.
Result<Relation> AnalyseNamedTable(Context& context, const FromItem& item, const Scope& outer);

}  // namespace ladle::hive::analysis

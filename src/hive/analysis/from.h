// The items of a FROM, and their joins.
#pragma once

#include "base/status.h"
#include "hive/analysis/context.h"
#include "hive/analysis/scope.h"
#include "hive/syntax/query.h"

namespace ladle::hive::analysis {

// An empty FROM is one row without columns.
Result<Relation> AnalyseFrom(Context& context, const From& from, const Scope& outer);

// Refuses an alias that `columns` has already.
Status AppendColumns(Position at, Columns added, Columns& columns);

}  // namespace ladle::hive::analysis

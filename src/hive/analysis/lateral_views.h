// Table functions, which make any number of rows of each row.
#pragma once

#include <string>

#include "base/status.h"
#include "hive/analysis/context.h"
#include "hive/analysis/scope.h"
#include "hive/syntax/query.h"

namespace ladle::hive::analysis {

// Repeats each row of `rows_sql` for each row that the function makes of it. Returns the new
// columns.
Result<Columns> Generate(Context& context, const LateralView& view, const Scope& scope,
                         std::string& rows_sql);

// The same, and adds the columns to those of `rows`.
Status AddLateralView(Context& context, const LateralView& view, const Scope& outer,
                      Relation& rows);

}  // namespace ladle::hive::analysis

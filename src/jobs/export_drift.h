#pragma once

#include "base/status.h"
#include "jobs/ends.h"

namespace ladle {

// For an export with --evolve: `load`, and the columns that its source names and its table lacks.
Result<LoadSpec> WithGainedColumns(LoadSpec load, Database& database, Attempt& attempt);

}  // namespace ladle

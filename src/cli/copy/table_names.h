// Which tables the options of `copy` and `verify` mean.
#pragma once

#include "base/status.h"
#include "cli/copy/side.h"
#include "sql/database.h"

namespace ladle::copy {

// What the second side's table is called unless --to-table says: as the first's, but in its own
// schema. A file gives its name. `job.from` must be set.
Options::Value UsualName(const Side& from, const Options& options, const JobSpec& job);

bool UrlNamesTable(const Side& side);

bool NamesSeveralTables(const Options& options);

// The patterns of --table, which must all be of one schema.
Result<AllTablesSpec> WantedTables(const Options& options);

}  // namespace ladle::copy

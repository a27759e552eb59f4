// --load-bad-rows: the same job, with a file of mended rows in place of its source.
#pragma once

#include <memory>

#include "base/status.h"
#include "jobs/ends.h"

namespace ladle {

// The job that adds to its target, whatever it said of replacing or creating that. One that merges
// or updates still does.
JobSpec ForMendedRows(JobSpec spec);

Result<std::unique_ptr<Source>> OpenMendedRows(Attempt& attempt);

}  // namespace ladle

// Runs a job as `copy` does: with progress, a summary and a record in the history.
#pragma once

#include <stop_token>

#include "base/status.h"
#include "cli/copy/options.h"
#include "jobs/recording.h"
#include "jobs/run_job.h"

namespace ladle::copy {

// A dry run or a check prints its report, and leaves no record. `control` gives the stop token.
Status RunTransfer(const JobSpec& job, const RunLabel& label, const Options& options,
                   Workspace& workspace, JobControl control);

}  // namespace ladle::copy

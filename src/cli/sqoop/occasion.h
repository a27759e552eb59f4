// What a tool runs within: a record in the history, and perhaps a saved job or another tool.
#pragma once

#include "base/status.h"
#include "cli/sqoop/flags.h"
#include "cli/sqoop/tools.h"
#include "jobs/run_job.h"
#include "jobs/saved_jobs.h"

namespace ladle::sqoop {

struct Occasion {
  const ClaimedJob* job = nullptr;
  // From a tool that runs several transfers, and itself sees to Ctrl-C and progress.
  const JobControl* control = nullptr;
};

// Also logs a failure. `job` is null unless the options are a saved job's.
Status RunOnItsOccasion(const Tool& tool, Options options, Workspace& workspace,
                        const ClaimedJob* job);

}  // namespace ladle::sqoop

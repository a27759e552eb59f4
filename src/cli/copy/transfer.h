// Runs a job as `copy` does: with progress, a summary and a record in the history.
#pragma once

#include <functional>

#include "base/status.h"
#include "cli/copy/options.h"
#include "jobs/recording.h"
#include "jobs/run_job.h"

namespace ladle::copy {

// Records the transfers of `work` as one run, unless they are part of one or only rehearse.
Status RunAsOne(const RunLabel& label, const Options& options, Workspace& workspace,
                const std::function<Status()>& work);

// A dry run or a check prints what it found. `control` gives the stop token.
Status RunTransfer(const JobSpec& job, const RunLabel& label, const Options& options,
                   Workspace& workspace, const JobControl& control);

}  // namespace ladle::copy

#pragma once

#include "base/status.h"
#include "jobs/job_spec.h"
#include "jobs/workspace.h"
#include "verify/compare.h"

namespace ladle {

inline int ReadersPerSide(const JobSpec& job) { return (job.splits + 1) / 2; }

// Compares the sources of two jobs, allowing no loss. Fails if no difference is found but a reader
// had to change values. `pinned` is as in JobControl, for the first.
Result<verify::Comparison> VerifyJobs(verify::Both<JobSpec> jobs, verify::CompareSpec spec,
                                      Workspace& workspace, Database* pinned);

}  // namespace ladle

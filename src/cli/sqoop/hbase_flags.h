#pragma once

#include "base/status.h"
#include "cli/sqoop/flags.h"
#include "jobs/job_spec.h"

namespace ladle::sqoop {

// For any import, whether or not it goes to HBase.
Status CheckHBaseFlags(const Options& options);

// For one with --hbase-table, once its input is set.
Status SetHBaseOutput(const Options& options, JobSpec& spec);

}  // namespace ladle::sqoop

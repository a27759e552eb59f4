#pragma once

#include <string>

#include "base/status.h"
#include "cli/sqoop/flags.h"
#include "jobs/job_spec.h"

namespace ladle::sqoop {

// On one line, as in Sqoop: the statement that creates the table of create-hive-table.
Result<std::string> HiveScript(const Schema& columns, const Typing& typing, const Options& options);

}  // namespace ladle::sqoop

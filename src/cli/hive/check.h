// `hive --check`: all that Ladle would refuse in some scripts.
#pragma once

#include "base/status.h"
#include "cli/hive/options.h"
#include "jobs/workspace.h"

namespace ladle::hive_cli {

// Prints the findings and a summary, and returns the exit code. Each -f is a session of its own,
// which starts with `configuration` and sees the tables of those before it.
Result<int> Check(const Options& options, const Workspace& workspace,
                  const hive::Configuration& configuration);

}  // namespace ladle::hive_cli

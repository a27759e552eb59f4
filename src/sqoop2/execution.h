#pragma once

#include <functional>
#include <string_view>

#include "base/status.h"
#include "jobs/workspace.h"

namespace ladle::sqoop2 {

// Runs a job in this process, as the workspace's user, and records the run. It lays the settings of
// the job's HDFS link over the workspace's. `report` gets the lines of the summary.
Status Execute(Workspace& workspace, std::string_view name,
               const std::function<void(std::string_view)>& report);

}  // namespace ladle::sqoop2

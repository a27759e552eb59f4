// Spark as a Cluster.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "base/settings.h"
#include "base/status.h"
#include "jobs/tasks/cluster.h"

namespace ladle::spark {

// As a master, it turns Spark off.
inline constexpr const char* kNoMaster = "none";

// That of --spark-master, which is checked at once; or else that of the settings; or null. One
// application starts with the first tasks, and ends with the result. It asks for room for
// `tasks_at_once`, by default for those first tasks.
Result<std::unique_ptr<Cluster>> ChooseCluster(const std::optional<std::string>& typed_master,
                                               const Settings& settings,
                                               const std::stop_token& stop,
                                               std::optional<int> tasks_at_once = {});

// `ladle spark-task`, which finds its ticket on standard input. Returns the exit code.
int RunSparkTask();

}  // namespace ladle::spark

// Variables of the environment, beyond reading one.
#pragma once

#include <string_view>

#include "base/status.h"

namespace ladle {

// Unlike setenv(), it is safe while other threads read the environment, as libraries do.
void SetEnvironmentVariable(std::string_view name, std::string_view value);

// Refuses a variable such as HADOOP_CONF_DIR that looks mistyped, as a slip would send the work
// somewhere else. One that only a cluster's machines have passes, so that their scripts run
// anywhere.
Status CheckFolderVariable(const char* name);

}  // namespace ladle

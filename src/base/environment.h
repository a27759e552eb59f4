// Variables of the environment, beyond reading one.
#pragma once

#include <string_view>

#include "base/status.h"

namespace ladle {

// Unlike setenv(), it is safe while other threads read the environment, as libraries do.
void SetEnvironmentVariable(std::string_view name, std::string_view value);

// Refuses a variable such as HADOOP_CONF_DIR that names no folder. Were that taken for an empty
// one, a slip would send the work somewhere else.
Status CheckFolderVariable(const char* name);

}  // namespace ladle

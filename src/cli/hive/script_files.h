// The files that hold a session's scripts.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "cli/hive/options.h"
#include "fs/file_systems.h"

namespace ladle::hive_cli {

// Those of -i, or else each .hiverc.
std::vector<std::string> StartUpFiles(const Options& options);

// A bare path is on this machine.
Result<std::string> ReadScript(const FileSystems& file_systems, const std::string& typed);

// Says that a script cannot be read, and returns the exit code for that.
int FailToRead(const Status& failure);

// Whether SOURCE may open one more than these.
Status CheckSourceDepth(size_t open_files);

}  // namespace ladle::hive_cli

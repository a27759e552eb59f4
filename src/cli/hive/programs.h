// What `!command` needs. As in Hive, no shell is involved.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"

namespace ladle::hive_cli {

// Finds the program on PATH, waits for it, and returns its exit code.
Result<int> RunProgram(std::vector<std::string> words);

}  // namespace ladle::hive_cli

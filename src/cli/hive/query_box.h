#pragma once

#include "server/console/question.h"

namespace ladle::hive_cli {

// Runs the script of the console's query box, in a session of its own, up to the first failure.
Result<nlohmann::json> RunQueryBox(const server::Question& question);

}  // namespace ladle::hive_cli

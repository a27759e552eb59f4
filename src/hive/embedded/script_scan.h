// TRANSFORM: a query's rows go through a program, and what that prints is a table.
#pragma once

#include <string>

#include "base/status.h"
#include "hive/analysis/analyse.h"
#include "hive/embedded/context.h"

namespace ladle::hive::embedded {

// As Tables::ScanOutput(). The program starts when the table is read, and rows stream through it.
Result<std::string> ScanScript(const Context& context, ScriptRun run);

}  // namespace ladle::hive::embedded

// The flags that Sqoop's tools and `copy` share, for jobs that are big or long.
#pragma once

#include <optional>
#include <string>

#include "base/status.h"
#include "jobs/running.h"

namespace ladle {

// What was typed. A flag that takes no value holds the empty string.
struct RunningFlags {
  std::optional<std::string> spark_master, resume, max_rate, max_bad_rows, bad_rows_file, evolve,
      report, load_bad_rows;
};

Result<Running> RunningOf(const RunningFlags& flags);

}  // namespace ladle

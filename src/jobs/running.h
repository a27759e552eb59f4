// How a job is run, as against what it moves.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/throttle.h"

namespace ladle {

struct Running {
  std::optional<std::string> spark_master;  // As typed. If unset, the settings decide.
  bool resume = false;
  std::optional<Rate> max_rate;
  int64_t max_bad_rows = 0;
  std::optional<std::string> bad_rows_file;  // As typed.
  // As typed: such a file, whose rows are added to the target in place of the source's.
  std::optional<std::string> mended_rows_file;
  bool evolve = false;
  bool takes_checksums = false;  // They cost time, so only a report asks for them.
};

}  // namespace ladle

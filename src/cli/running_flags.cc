#include "cli/running_flags.h"

#include "base/strings.h"
#include "values/numbers.h"

namespace ladle {

Result<Running> RunningOf(const RunningFlags& flags) {
  Running running = {.spark_master = flags.spark_master,
                     .resume = flags.resume.has_value(),
                     .max_bad_rows = ParseInteger(flags.max_bad_rows.value_or("0")).value_or(-1),
                     .bad_rows_file = flags.bad_rows_file,
                     .mended_rows_file = flags.load_bad_rows,
                     .evolve = flags.evolve.has_value(),
                     .takes_checksums = flags.report.has_value()};
  if (running.max_bad_rows < 0)
    return Error("--max-bad-rows takes a number of rows, and not {}", Shown(*flags.max_bad_rows));
  if (flags.bad_rows_file && !flags.max_bad_rows)
    return Error("--bad-rows-file needs --max-bad-rows N, the most rows to set aside");
  if (flags.max_rate) {
    ARROW_ASSIGN_OR_RAISE(running.max_rate, At("--max-rate", ParseRate(*flags.max_rate)));
  }
  return running;
}

}  // namespace ladle

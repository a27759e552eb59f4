// Narrows a read to the rows that have come since an earlier one.
#pragma once

#include "base/status.h"
#include "engine/connector.h"
#include "sql/connection.h"
#include "values/rules.h"

namespace ladle {

struct NarrowedRead {
  ReadSpec spec;
  std::optional<Increment> increment;
};

// Reads the upper bound, and waits for the transactions that may still add rows below it. A
// snapshot that begins afterwards therefore has them all. Leaves a read that is not incremental
// as it is.
// A run that resumes another takes its `earlier` bounds, and so its watermark: by later ones, the
// splits that are done would lack rows.
Result<NarrowedRead> NarrowToIncrement(Connection& connection, const ReadSpec& spec,
                                       const Rules& rules, const std::optional<Increment>& earlier);

}  // namespace ladle

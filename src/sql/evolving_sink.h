#pragma once

#include <functional>
#include <memory>

#include "sql/origin.h"
#include "sql/sink.h"

namespace ladle {

struct Evolving {
  Origin origin;  // Of the columns that are gained, if they come from a database.
  // Has the last word on the table, as it is found. May be empty.
  std::function<Result<Table>(Connection&, Table)> adapt = {};
  LoadHooks hooks = {};  // Without `find`.
};

// As MakeSqlSink(), but the table first gains `spec.gained`: in the load's transaction if its
// server can undo that, and otherwise for good. The rows name their columns as `spec.columns` does.
// A rehearsal alters nothing, and so leaves those columns out.
std::unique_ptr<Sink> MakeEvolvingSink(const Connect& connect, LoadSpec spec, Rules rules,
                                       Evolving evolving = {});

}  // namespace ladle

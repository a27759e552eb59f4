#pragma once

#include <functional>
#include <memory>

#include "engine/connector.h"
#include "sql/connection.h"
#include "sql/origin.h"

namespace ladle {

// Inserts each split on a connection of its own, and commits as it goes. So it is only for a table
// that nobody else sees yet, which `find` describes. `connect` and `origin` must outlive it.
// If it `commits_at_end`, a writer that is not finished leaves no rows.
std::unique_ptr<Sink> MakeParallelSink(const Connect& connect, LoadSpec spec, Rules rules,
                                       std::function<Result<Table>(Connection&)> find,
                                       Origin& origin, bool commits_at_end = false);

}  // namespace ladle

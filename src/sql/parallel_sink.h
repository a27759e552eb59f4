#pragma once

#include <memory>

#include "engine/connector.h"
#include "sql/connection.h"
#include "sql/sink.h"

namespace ladle {

// Inserts each split on a connection of its own, and commits as it goes. So it is only for a table
// that nobody else sees yet. Of `hooks` it uses `find`. `connect` must outlive it.
std::unique_ptr<Sink> MakeParallelSink(const Connect& connect, LoadSpec spec, Rules rules,
                                       LoadHooks hooks);

}  // namespace ladle

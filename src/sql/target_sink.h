#pragma once

#include <memory>

#include "engine/connector.h"
#include "sql/connection.h"
#include "sql/origin.h"

namespace ladle {

// As Database::MakeSink() for a TargetSpec. `connect` must outlive it.
std::unique_ptr<Sink> MakeTargetSink(const Connect& connect, TargetSpec spec, Origin& origin,
                                     Rules rules);

}  // namespace ladle

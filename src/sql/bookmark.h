#pragma once

#include "engine/connector.h"
#include "sql/read_plan.h"

namespace ladle {

// Whether the ranges of a plan take each key once even if some are read in a later snapshot.
Bookmark MarkOf(const ReadPlan& plan);

}  // namespace ladle

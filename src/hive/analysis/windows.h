#pragma once

#include "base/status.h"
#include "hive/analysis/context.h"
#include "hive/analysis/expressions.h"

namespace ladle::hive::analysis {

// Adds a call with an OVER clause to the place's windows, and returns the column that holds it.
// `name` is that of the built-in function.
Result<Expression> BindWindowCall(Context& context, const Node& call, std::string_view name,
                                  const Place& place);

}  // namespace ladle::hive::analysis

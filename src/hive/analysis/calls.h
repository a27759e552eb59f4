// What a function's name stands for, and the expansion of macros.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "hive/analysis/context.h"
#include "hive/analysis/custom_function.h"

namespace ladle::hive::analysis {

struct Callee {
  FunctionKind kind = FunctionKind::kScalar;
  std::string name;  // Of a built-in function.
  const CustomFunction* macro = nullptr;
};

Result<Callee> FindCallee(Context& context, const Node& call);

// False for anything but the call of a known function.
bool IsCallOfKind(Context& context, const Node& node, FunctionKind kind);

Result<Expression> ExpandMacro(Context& context, const Node& call, const CustomFunction& macro,
                               std::vector<Expression> arguments);

// For a macro that makes rows. Repeats those of `rows_sql`, and returns the columns that they gain.
Result<Columns> ExpandTableMacro(Context& context, const LateralView& view,
                                 const CustomFunction& macro, std::vector<Expression> arguments,
                                 std::string& rows_sql);

}  // namespace ladle::hive::analysis

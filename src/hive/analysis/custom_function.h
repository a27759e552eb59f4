// Functions that a script or the settings file defines.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/status.h"
#include "hive/analysis/analyse.h"
#include "hive/syntax/statement.h"
#include "values/type.h"

namespace ladle::hive {

using CustomFunctionPtr = std::shared_ptr<const CustomFunction>;

// Another name for a built-in function, or a macro.
struct CustomFunction {
  std::string built_in;  // Empty for a macro.
  Schema parameters;
  // A SELECT without FROM. It makes rows if it has a table function or lateral views.
  QueryPtr body;
  bool makes_rows = false;
  // What the body's names stood for when it was defined, as in Hive. So no macro can call itself.
  std::map<std::string, CustomFunctionPtr> callees;
};

// Checks the body, as if it were called with columns of the parameters' types. A macro that makes
// several columns has a SELECT in parentheses for its body.
Result<CustomFunctionPtr> DefineMacro(Schema parameters, const Node& body, Tables& tables,
                                      Functions& functions);

}  // namespace ladle::hive

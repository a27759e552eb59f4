// SHOW FUNCTIONS and DESCRIBE FUNCTION.
#include <algorithm>

#include "hive/embedded/listing.h"
#include "hive/embedded/statements.h"
#include "hive/embedded/table_scans.h"
#include "hive/functions/signature.h"

namespace ladle::hive::embedded {
namespace {

std::string DescribeMacro(const std::string& name, const CustomFunction& macro) {
  std::vector<std::string> parameters;
  parameters.reserve(macro.parameters.size());
  for (const Column& each : macro.parameters)
    parameters.push_back(each.name + " " + ToString(each.type));
  return fmt::format("{}({}) - A macro", name, fmt::join(parameters, ", "));
}

// As in Hive, an unknown name is no failure.
std::string DescribeUnknown(const std::string& name) {
  const auto reason = WhyLeftOut(name);
  return fmt::format("Function '{}' does not exist{}{}.", name, reason ? " in Ladle: " : "",
                     reason.value_or(""));
}

}  // namespace

Status Execute(Context& context, const ShowFunctions& statement) {
  ARROW_RETURN_NOT_OK(SettleCatalog(context));
  TableScans tables(context);
  ARROW_ASSIGN_OR_RAISE(std::vector<std::string> names, tables.custom_functions().Names());
  std::ranges::move(FunctionNames(), std::back_inserter(names));
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  KeepMatching(statement.pattern, names);
  return Show(context, {"tab_name"}, names);
}

Status Execute(Context& context, const DescribeFunction& statement) {
  ARROW_RETURN_NOT_OK(SettleCatalog(context));
  const FunctionName& written = statement.name;
  const std::string name =
      written.database.empty() ? written.name : written.database + "." + written.name;
  TableScans tables(context);
  ARROW_ASSIGN_OR_RAISE(const CustomFunctionPtr custom, tables.FindFunction(name, ""));
  std::vector<std::string> lines;
  if (custom && custom->built_in.empty()) {
    lines = {DescribeMacro(name, *custom)};
  } else if (const auto signature = FindSignature(custom ? custom->built_in : name);
             signature.ok()) {
    lines = DescriptionOf(**signature, statement.extended);
  } else {
    lines = {DescribeUnknown(name)};
  }
  return Show(context, {"tab_name"}, lines);
}

}  // namespace ladle::hive::embedded

// Finds what the functions that are not built in stand for.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/hive_function_settings.h"
#include "base/status.h"
#include "hive/analysis/custom_function.h"
#include "hive/embedded/context.h"

namespace ladle::hive::embedded {

// For one statement. A name is a temporary function's, else one in the settings, else a built-in's,
// else a permanent function's.
class CustomFunctions {
 public:
  // `tables` must send its FindFunction() here.
  CustomFunctions(const Context& context, Tables& tables) : context_(context), tables_(tables) {}

  // As Tables::FindFunction().
  Result<CustomFunctionPtr> Find(const std::string& name, const std::string& database);

  // As a query in the current database can write them.
  Result<std::vector<std::string>> Names();

  Result<CustomFunctionPtr> Define(const CreateMacro& macro);

 private:
  // Where a name was found: "temporary", "settings", or a database and a dot.
  using Key = std::pair<std::string, std::string>;

  template <typename Resolve>
  Result<CustomFunctionPtr> Remembered(const Key& key, const std::string& database,
                                       Resolve resolve);
  Result<const HiveFunctionSettings*> FromSettings();
  Result<CustomFunctionPtr> FindPermanent(const std::string& database, const std::string& name);
  Result<CustomFunctionPtr> OfClass(const std::string& name, const std::string& class_name);
  Result<CustomFunctionPtr> OfSetting(const std::string& key, const std::string& value);
  Result<CustomFunctionPtr> OfStatement(const std::string& text, Position start);

  const Context& context_;
  Tables& tables_;
  std::map<Key, CustomFunctionPtr> known_;
  std::vector<std::string> open_databases_;  // Of the definitions that are being resolved.
};

}  // namespace ladle::hive::embedded

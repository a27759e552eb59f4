// SHOW CREATE, in Hive's layout.
#pragma once

#include <string>

#include "hive/catalog/table.h"

namespace ladle::hive::embedded {

std::string DefinitionText(const Database& database);

// `name` is as the statement had it.
std::string DefinitionText(const Table& table, const std::string& name);

}  // namespace ladle::hive::embedded

#pragma once

#include <string>

#include "base/status.h"
#include "hive/syntax/statement.h"

namespace ladle::hive {

// CREATE TABLE as Hive takes it, without a semicolon, for a table such as an import defines. Given
// a `stanza`, that stands for all that follows the partition keys.
Result<std::string> CreationText(const CreateTable& table, const std::string& stanza = "");

}  // namespace ladle::hive

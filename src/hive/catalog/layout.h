#pragma once

#include <string>

#include "hive/catalog/table.h"

namespace ladle::hive {

// One line that changes with whatever decides how the files of a table or partition are written and
// read, and not with its statistics.
std::string LayoutOf(const Table& table, const Storage& storage);

}  // namespace ladle::hive

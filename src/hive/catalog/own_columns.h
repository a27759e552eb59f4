#pragma once

#include <vector>

#include "hive/catalog/table.h"

namespace ladle::hive {

// What Partition::columns is, for one with `storage` that declares `declared`.
std::vector<Field> OwnColumns(const Table& table, const Storage& storage,
                              std::vector<Field> declared);

// Whether the files of a partition can be read as the table's columns, since it lacks only some at
// the end.
bool CanTakeColumns(const Table& table, const Partition& partition);

}  // namespace ladle::hive

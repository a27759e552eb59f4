// Tables that are STORED BY Hive's handler for HBase.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "hive/catalog/table.h"

namespace ladle::hive {

struct HBaseMapping {
  struct Entry {
    // family:qualifier; for a map, what its cells' names start with; empty for the row key.
    std::string cell;
    bool is_binary = false;  // Whether values are Java's bytes, and not text.
  };

  std::string table;
  std::vector<Entry> entries;  // One for each column.
};

bool IsInHBase(const Table& table);

// Gives a new table the classes that go with the handler. Refuses what no such table can have.
Status DeclareInHBase(Table& table);

// Reads hbase.columns.mapping and the properties that go with it.
Result<HBaseMapping> MappingOf(const Table& table);

}  // namespace ladle::hive

// What to read from HBase, or to write there. Plain values.
#pragma once

#include <string>
#include <vector>

#include "engine/write_mode.h"

namespace ladle::hbase {

// Where one column's values are kept.
struct Binding {
  std::string column;
  std::string cell;  // family:qualifier
  // The column is a map of all the cells whose names start so, by qualifier.
  bool is_map = false;
};

// How a table's cells stand for columns.
struct Layout {
  // The columns whose texts, joined by _, are the row key.
  std::vector<std::string> key;
  std::vector<Binding> bindings;
  // Families in which each qualifier is a column's name. A target takes one at most, for the
  // columns that have no binding.
  std::vector<std::string> families;
};

struct TableSpec {
  std::string gateway;  // Its URL. Empty for that of the settings.
  std::string name;
  Layout layout;
};

struct ScanSpec {
  TableSpec table;
  std::vector<std::string> columns;  // Empty for all.
  // Whether a column that is found in the table is called family:qualifier, even if it need not be.
  bool full_names = false;
};

struct PutSpec {
  // Whose texts the values get, and whose flags the messages name.
  enum class Manner { kCopy, kSqoop, kHive };

  TableSpec table;
  Manner manner = Manner::kCopy;
  WriteMode mode = WriteMode::kUpsert;
  bool creates = false;      // A table that is missing.
  bool stores_key = false;   // In cells too.
  bool nulls_delete = true;  // Otherwise the cell keeps what it has.
};

}  // namespace ladle::hbase

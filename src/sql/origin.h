#pragma once

#include <string>
#include <vector>

#include "sql/table.h"

namespace ladle {

using ColumnNames = std::vector<std::string>;

// What a database knows of the rows that it gives, for a table that is created to hold them.
// Empty if they come from anything else.
struct Origin {
  bool is_table = false;
  // One for each column of the rows. Here `nullable` is as its table declares it.
  std::vector<SqlColumn> columns;
  // Only those keys of which every column is read.
  ColumnNames primary_key;
  std::vector<ColumnNames> unique_keys;

  // Set by a Sink, as it is prepared, whose server takes the rows just as this one sends them.
  // Batches then have one kBinary column, with a whole row in each value.
  bool is_verbatim = false;
  bool may_be_verbatim = true;  // Not if the job looks at the values on their way.
};

}  // namespace ladle

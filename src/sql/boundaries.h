// Asks a server where to cut a table so that the pieces have about as many rows each.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "sql/connection.h"
#include "sql/key_ranges.h"

namespace ladle {

struct SplitKey {
  std::vector<SqlColumn> columns;
  bool indexed = false;  // Whether that is known.
};

// Starts a note in the summary that gives the query for a key's bounds. The words are Sqoop's.
inline constexpr std::string_view kBoundsNote = "BoundingValsQuery: ";

// Fewer than `pieces` boundaries for the rows of `table` that satisfy `filter`, which may be empty.
Result<std::vector<Boundary>> ChooseBoundaries(Connection& connection, const Table& table,
                                               const SplitKey& key, const std::string& filter,
                                               int pieces, Summary& summary);

}  // namespace ladle

// Turns what a user asked to read into a snapshot and the SQL that reads it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "sql/boundaries.h"
#include "sql/connection.h"
#include "sql/split_limit.h"

namespace ladle {

struct ReadPlan {
  // All see one point in time. There is at least one.
  std::vector<std::unique_ptr<Connection>> connections;
  // As in SharedSnapshot.
  bool survives = false;
  Rejoin rejoin;

  std::vector<SqlColumn> columns;
  // Those of `columns` that name a row in a message. May be empty.
  std::vector<size_t> naming_columns;

  // A range is read by `select`, with a WHERE for the filter and the range if there is either.
  std::string select;
  std::string filter;

  std::optional<Table> table;             // Nothing for a query.
  SplitKey split_key;                     // Has no columns if there is none.
  std::optional<SplitLimit> split_limit;  // Takes the place of any other way to divide.
  bool by_storage = false;                // Whether physical ranges take the place of the key.
  bool one_split = false;
  // Whether it may be read in ranges, at once or in turn.
  bool divisible = false;
};

// As in PinRequest.
struct Readers {
  int count = 1;
  bool for_resuming = false;
};

// Starts the snapshot on `connection`, and on as many more as are of use to `readers`.
Result<ReadPlan> PlanRead(std::unique_ptr<Connection> connection, const ReadSpec& spec,
                          Readers readers, Summary& summary);

}  // namespace ladle

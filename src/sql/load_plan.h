// Turns what a user asked to load into the columns to send, and how to match rows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/status.h"
#include "sql/database.h"
#include "sql/table.h"
#include "values/rules.h"

namespace ladle {

struct LoadPlan {
  Table table;
  LoadSpec::Mode mode = LoadSpec::Mode::kInsert;
  Schema fields;                   // What the incoming rows have.
  std::vector<size_t> sent;        // Those of `fields` that the server needs.
  std::vector<SqlColumn> columns;  // One for each of `sent`.
  std::vector<SqlColumn> key;      // Some of `columns`. Empty for an insert.

  // Whether it is an upsert whose INSERT would have the whole key.
  bool CanInsertOrUpdate() const {
    return mode == LoadSpec::Mode::kUpsert && std::ranges::none_of(key, &SqlColumn::generated);
  }
};

Result<LoadPlan> PlanLoad(Table table, const LoadSpec& spec, const Rules& rules);

}  // namespace ladle

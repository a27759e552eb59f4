// Fits a query's columns to a table's, and writes its rows there.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/status.h"
#include "hive/analysis/analyse.h"
#include "hive/embedded/change.h"
#include "hive/embedded/context.h"
#include "hive/embedded/partitions.h"

namespace ladle::hive::embedded {

struct Destination {
  Table table;
  // The keys that have no value here take theirs from each row.
  KeyValues keys;
  // What the query's columns are for. Empty for all the table's, and then those keys.
  std::vector<std::string> columns;
  bool overwrite = false;
  // These two are as in TableTarget.
  std::set<std::string> replaced = {};
  std::map<std::string, std::string> spellings = {};
  bool is_directory = false;  // Whether the table only stands for its location.
};

// A query with the conversions that its destination needs.
struct WritePlan {
  Destination destination;
  std::string sql;
  Schema schema;  // The table's columns, then the text of each key that rows supply.
};

// The table must have its constraints loaded.
Result<WritePlan> PlanWrite(const Context& context, Destination destination,
                            const AnalysedQuery& query);

// Runs the query, and stages its rows as files of the table.
Status Write(const Context& context, const WritePlan& plan, Change& change);

}  // namespace ladle::hive::embedded

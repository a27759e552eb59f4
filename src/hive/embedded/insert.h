// The parts of INSERT, UPDATE, DELETE, MERGE and LOAD DATA that other statements need too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "hive/embedded/table_scans.h"
#include "hive/embedded/write_plan.h"

namespace ladle::hive::embedded {

// With its constraints.
Result<Table> TableToFill(const Context& context, const TableName& name);

// Nothing if the branch is to be left out.
Result<std::optional<WritePlan>> PlanBranch(const Context& context, const Insert::Branch& branch,
                                            TableScans& tables);

// A table that stands for the directory, with the query's columns. Refuses a directory whose loss
// no script can want.
Result<Destination> DestinationFor(const Context& context, const OutputDirectory& directory,
                                   const AnalysedQuery& query);

// The queries by which the statement finds its rows and makes the new ones. Runs none.
Result<std::vector<std::string>> QueriesOf(const Context& context, const ChangeRows& statement,
                                           TableScans& tables);

// How many rows DuckDB's `select` gives.
Result<int64_t> CountOf(const Context& context, const std::string& select);

// Stages the rows that `select` gives, which have the table's columns and then its keys.
Status WriteScanned(const Context& context, Destination destination, const std::string& select,
                    Change& change);

}  // namespace ladle::hive::embedded

// The tables that Sqoop's tools create in Hive.
#pragma once

#include "base/status.h"
#include "base/summary.h"
#include "hive/catalog/table.h"
#include "hive/syntax/statement.h"
#include "jobs/job_spec.h"

namespace ladle {

// The name and the type that each column of the rows gets in Hive.
Result<std::vector<hive::ColumnDefinition>> HiveColumnsFor(const Schema& rows,
                                                           const HiveOutput& output,
                                                           const Typing& typing);

// A table for such rows, all but its name.
Result<hive::CreateTable> DefineHiveTable(const Schema& rows, const HiveOutput& output,
                                          const Typing& typing, Summary& summary);

// The types in which values are converted to those of the table's columns, which are `wanted`.
Result<Schema> RouteToHive(const Schema& rows, const Schema& wanted, const Typing& typing);

}  // namespace ladle

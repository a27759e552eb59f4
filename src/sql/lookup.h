// Finds the tables and columns that a user named, or says what was probably meant.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "sql/connection.h"

namespace ladle {

struct FoundTable {
  TableName name;  // As Connection::DescribeTable() takes it.
  Table table;
};

// Tries the name as it is, then as schema.table, then as the only table of that name in another
// letter case.
Result<FoundTable> FindTable(Connection& connection, const TableName& typed);
// The same, but that there is none is no failure.
Result<std::optional<FoundTable>> FindTableIfAny(Connection& connection, const TableName& typed);

// Takes a dot in the name for the end of a schema's.
TableName WithSchema(const TableName& typed);

// As FindTable() for a procedure, whose name may also be in lower case. `columns`, if there are
// any, must be its first parameters in order.
Result<Table> FindProcedure(Connection& connection, const TableName& typed,
                            std::span<const std::string> columns);

// `filter` is SQL, or empty.
Result<int64_t> CountRows(Connection& connection, const Table& table,
                          const std::string& filter = "");

// `owner` is for the message: "table orders", "the query".
Result<size_t> ColumnIndex(std::span<const SqlColumn> columns, std::string_view name,
                           std::string_view owner);

// Those of `names` in that order, or all for none. No column may be named twice.
Result<std::vector<size_t>> ColumnIndexes(const Table& table, std::span<const std::string> names);

std::vector<SqlColumn> Pick(std::span<const SqlColumn> columns, std::span<const size_t> indexes);

}  // namespace ladle

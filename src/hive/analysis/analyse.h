// Resolves a query's names and types by Hive's rules, and gives the DuckDB SQL for Hive's answer.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "hive/syntax/statement.h"
#include "values/type.h"

namespace ladle::hive {

class Functions;

struct TableShape {
  std::string database;
  std::string name;
  Schema columns;  // Without the partition keys.
  Schema partition_keys;
  QueryPtr view = {};  // What gives the rows, if it is a view. Scan() is not called for it.
};

// Where a query's tables come from.
class Tables {
 public:
  virtual ~Tables() = default;

  // The analyser puts the name's position before the message of a failure, and numbers it
  // kNoSuchTable unless it has a number.
  virtual Result<TableShape> Find(const TableName& name) = 0;

  // A SELECT statement that yields the table's columns and then its partition keys, under any
  // names, with exactly the DuckDB types of their Hive types. Called once for each mention of a
  // table, and only after the whole query has proved valid.
  //
  // `condition` is empty, or a boolean DuckDB expression over the partition keys, which it calls
  // PartitionKeyName(0), (1), ... Partitions for which it is not true may be left out; the query
  // tests the rows again, so keeping them is never wrong.
  virtual Result<std::string> Scan(const TableShape& table, const std::string& condition) = 0;
};

// Neither needs quoting.
inline std::string PartitionKeyName(size_t index) { return fmt::format("key{}", index); }
inline std::string OutputName(size_t index) { return fmt::format("out{}", index); }

struct AnalysedQuery {
  // Named as CREATE TABLE AS would name them: id, _c1. Names may repeat, and a type may be kNull.
  Schema columns;
  // Named as hive.cli.print.header does: also orders.id for a column of `*`.
  std::vector<std::string> headers;
  // For each column, whether it is a constant, as PrintRows() wants to know.
  std::vector<bool> constants;
  // One statement, which may also stand in parentheses. Its columns are OutputName(0), (1), ...
  std::string sql;
};

// Every failure, except those of Scan(), has a position and an error number.
Result<AnalysedQuery> Analyse(const Query& query, Tables& tables, Functions& functions);

}  // namespace ladle::hive

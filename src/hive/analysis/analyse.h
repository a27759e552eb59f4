// Resolves a query's names and types by Hive's rules, and gives the DuckDB SQL for Hive's answer.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "hive/syntax/statement.h"
#include "values/type.h"

namespace ladle::hive {

class Functions;
struct CustomFunction;
struct Transform;

struct TableShape {
  std::string database;
  std::string name;
  Schema columns;  // Without the partition keys.
  Schema partition_keys;
  QueryPtr view = {};  // What gives the rows, if it is a view. Scan() is not called for it.
  std::vector<std::string> bucket_columns = {};
  bool hashes_with_murmur = true;  // As tables do since Hive 3.
  // Set by the analyser, to have Scan() yield one more column: the URL of each row's file.
  bool with_file_name = false;
};

// The settings that change what a query means.
struct QuerySettings {
  bool group_by_positions = false;
  bool order_by_positions = true;
  bool names_are_patterns = false;  // Those in the select list that need their back quotes.
};

// The work of one TRANSFORM.
struct ScriptRun {
  const Transform& transform;
  std::string input_sql;
  Schema input;
  std::vector<bool> constants;  // As in AnalysedQuery.
  Schema output;
};

// Where a query's tables come from, and all else that it needs of its session.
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

  // Like Scan(), for the rows that a program prints.
  virtual Result<std::string> ScanOutput(const ScriptRun& /*script*/) {
    return Error("no program can run here");
  }

  // The bytes of its files.
  virtual Result<int64_t> SizeOf(const TableShape& /*table*/) { return 0; }

  // Null if the name is a built-in's, or nobody's. `name` is as written, and `database` is where
  // to look for it in place of the current one, unless it is empty.
  virtual Result<std::shared_ptr<const CustomFunction>> FindFunction(
      const std::string& /*name*/, const std::string& /*database*/) {
    return nullptr;
  }
  virtual std::vector<std::string> CustomFunctionNames() { return {}; }

  virtual QuerySettings settings() const { return {}; }

  // Passes on why a view cannot be expanded, which may leave the statement to a server.
  virtual Status AboutView(const Status& failure) const { return failure; }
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

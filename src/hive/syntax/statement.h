// The statements of HiveQL, as written. Names are in lower case and without their back quotes;
// strings have had their escapes resolved.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hive/syntax/error.h"
#include "values/type.h"

namespace ladle::hive {

// Only the analyser looks inside one.
struct Query;
using QueryPtr = std::shared_ptr<const Query>;

using Properties = std::map<std::string, std::string>;

struct TableName {
  Position at;
  std::string database;  // Empty for the current one.
  std::string table;
};

// One entry of PARTITION (day='2020-01-01', hour=18, country).
struct PartitionTerm {
  Position at;
  std::string key;
  // The literal's text, of whatever type. Nothing for a key alone, which INSERT fills from rows.
  std::optional<std::string> value;
  // Only DROP PARTITION has the others: <>, <, <=, > and >=.
  std::string comparison = "=";
};

// Empty where the statement has no PARTITION clause.
using PartitionSpec = std::vector<PartitionTerm>;

struct ColumnDefinition {
  Position at;
  std::string name;
  Type type;
  std::optional<std::string> comment;
};

// ROW FORMAT and STORED AS. Strings are as written, so a delimiter may be "||" or "9".
struct StorageClauses {
  std::optional<std::string> fields_terminated_by;
  std::optional<std::string> escaped_by;
  std::optional<std::string> items_terminated_by;
  std::optional<std::string> keys_terminated_by;
  std::optional<std::string> lines_terminated_by;
  std::optional<std::string> null_defined_as;
  std::optional<std::string> serde;  // ROW FORMAT SERDE 'class'
  Properties serde_properties;
  std::optional<std::string> stored_as;     // Any word, in lower case: textfile, parquet, orc, ...
  std::optional<std::string> input_format;  // Set together with output_format.
  std::optional<std::string> output_format;
};

struct CreateDatabase {
  std::string name;
  bool if_not_exists = false;
  std::optional<std::string> comment;
  std::optional<std::string> location;
  Properties properties;
};

struct DropDatabase {
  std::string name;
  bool if_exists = false;
  bool cascade = false;
};

struct Use {
  std::string database;
};

// At most one of `columns`, `like` and `query` is set.
struct CreateTable {
  TableName name;
  bool external = false;
  bool if_not_exists = false;
  std::vector<ColumnDefinition> columns;
  std::optional<TableName> like;
  QueryPtr query;
  std::optional<std::string> comment;
  std::vector<ColumnDefinition> partition_keys;
  StorageClauses storage;
  std::optional<std::string> location;
  Properties properties;
};

struct DropTable {
  TableName name;
  bool if_exists = false;
};

struct Truncate {
  TableName name;
  PartitionSpec partition;
};

struct AddPartitions {
  struct Partition {
    PartitionSpec spec;
    std::optional<std::string> location;
  };

  TableName name;
  bool if_not_exists = false;
  std::vector<Partition> partitions;
};

struct DropPartitions {
  TableName name;
  bool if_exists = false;
  std::vector<PartitionSpec> partitions;
};

// MSCK REPAIR TABLE.
struct RepairTable {
  TableName name;
};

struct LoadData {
  std::string path;
  bool local = false;
  bool overwrite = false;
  TableName name;
  PartitionSpec partition;
};

// One INSERT, or all those of a FROM ... INSERT ... INSERT.
struct Insert {
  struct Branch {
    TableName name;
    bool overwrite = false;
    PartitionSpec partition;
    bool if_not_exists = false;        // Leave a static partition alone if it is there.
    std::vector<std::string> columns;  // Empty for all of them.
    // Complete, with the statement's WITH and FROM. VALUES is a query too.
    QueryPtr query;
  };

  std::vector<Branch> branches;
};

struct SelectRows {
  QueryPtr query;
};

struct ShowDatabases {
  std::optional<std::string> pattern;
};

struct ShowTables {
  std::string database;  // Empty for the current one.
  std::optional<std::string> pattern;
};

struct ShowPartitions {
  TableName name;
  PartitionSpec partition;
};

struct DescribeDatabase {
  std::string name;
};

struct DescribeTable {
  enum class Detail { kPlain, kExtended, kFormatted };

  TableName name;
  Detail detail = Detail::kPlain;
};

using Statement =
    std::variant<CreateDatabase, DropDatabase, Use, CreateTable, DropTable, Truncate, AddPartitions,
                 DropPartitions, RepairTable, LoadData, Insert, SelectRows, ShowDatabases,
                 ShowTables, ShowPartitions, DescribeDatabase, DescribeTable>;

}  // namespace ladle::hive

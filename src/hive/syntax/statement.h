// The statements of HiveQL, as written. Names are in lower case and without their back quotes;
// strings have had their escapes resolved.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "hive/syntax/error.h"
#include "values/type.h"

namespace ladle::hive {

// These are in query.h.
struct FromItem;
struct Node;
struct Query;
using NodePtr = std::shared_ptr<const Node>;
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

struct Buckets {
  int count = 0;
  std::vector<std::string> columns;
  std::vector<std::pair<std::string, bool>> order;  // Columns, and whether each ascends.

  bool operator==(const Buckets& other) const = default;
};

struct Skew {
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> values;  // Each has one for each column.

  bool operator==(const Skew& other) const = default;
};

struct Constraint {
  enum class Sort { kPrimaryKey, kForeignKey, kUnique, kNotNull, kDefault, kCheck };

  Sort sort = Sort::kNotNull;
  std::string name;                  // May be empty until the constraint is in a catalog.
  std::vector<std::string> columns;  // None for a CHECK of the whole row.
  std::string expression;            // HiveQL, for DEFAULT and CHECK.
  // What a foreign key refers to.
  std::string parent_database;
  std::string parent_table;
  std::vector<std::string> parent_columns;
  bool is_enforced = true;
  bool is_relied_on = false;

  bool operator==(const Constraint& other) const = default;
};

struct CreateDatabase {
  std::string name;
  bool if_not_exists = false;
  std::optional<std::string> comment;
  std::optional<std::string> location;
  Properties properties;
};

// It has one of the last three.
struct AlterDatabase {
  std::string name;
  bool owner_is_role = false;
  std::optional<std::string> owner;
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
  bool temporary = false;
  bool external = false;
  bool if_not_exists = false;
  std::vector<ColumnDefinition> columns;
  std::optional<TableName> like;
  QueryPtr query;
  std::optional<std::string> comment;
  std::vector<ColumnDefinition> partition_keys;
  std::vector<Constraint> constraints;
  Buckets buckets;
  Skew skew;
  StorageClauses storage;
  std::optional<std::string> location;
  Properties properties;
};

// Also ALTER VIEW ... AS.
struct CreateView {
  enum class IfExists { kRefuse, kKeep, kReplace, kMust };

  TableName name;
  IfExists if_exists = IfExists::kRefuse;
  std::vector<ColumnDefinition> columns;  // They have no types. Empty for the query's own.
  Properties properties;                  // With the comment.
  QueryPtr query;
  std::string text;  // Of the query,
  Position text_at;  // and where that begins.
};

struct DropTable {
  TableName name;
  bool if_exists = false;
  bool is_view = false;
};

// What ALTER TABLE does to a definition.
namespace alter {

// ADD COLUMNS and REPLACE COLUMNS.
struct Columns {
  bool replaces = false;
  std::vector<ColumnDefinition> columns;
};

struct ChangeColumn {
  std::string name;
  ColumnDefinition column;
  std::vector<Constraint> constraints;
  std::optional<std::string> after;  // Empty for FIRST.
};

struct SetProperties {
  Properties properties;
};

struct UnsetProperties {
  bool of_serde = false;
  bool if_exists = false;
  std::vector<std::string> keys;
};

struct SetLocation {
  std::string location;
};

struct SetOwner {
  std::string owner;
};

struct NotSorted {};

struct DropConstraint {
  std::string name;
};

struct Touch {};

// StorageClauses are SET SERDE, SERDEPROPERTIES or FILEFORMAT. Buckets with no columns change only
// the count, and with no count either they are NOT CLUSTERED. An empty Skew is NOT SKEWED.
using Action =
    std::variant<Touch, Columns, ChangeColumn, SetProperties, UnsetProperties, StorageClauses,
                 SetLocation, SetOwner, Buckets, NotSorted, Skew, Constraint, DropConstraint>;

}  // namespace alter

struct AlterTable {
  TableName name;
  bool is_view = false;
  PartitionSpec partition;
  alter::Action action;
  bool cascade = false;
};

struct RenameTable {
  TableName name;
  bool is_view = false;
  TableName to;
};

struct RenamePartition {
  TableName name;
  PartitionSpec partition;
  PartitionSpec to;
};

// The partitions go from `source` to `name`.
struct ExchangePartitions {
  TableName name;
  PartitionSpec partition;
  TableName source;
};

// Also COMPACT.
struct Concatenate {
  TableName name;
  PartitionSpec partition;
};

struct Analyze {
  TableName name;
  PartitionSpec partition;
  bool counts_rows = true;
  std::vector<std::string> columns;
};

// CREATE, ALTER, DROP or SHOW INDEX, which Hive had before 3.0.
struct IndexStatement {
  enum class Verb { kCreate, kAlter, kDrop, kShow };

  Verb verb = Verb::kCreate;
  TableName table;
  std::vector<std::string> columns;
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

// MSCK, and RECOVER PARTITIONS.
struct RepairTable {
  TableName name;
  bool only_reports = false;
  bool adds = true;
  bool drops = false;
  PartitionSpec partition;
};

struct LoadData {
  std::string path;
  bool local = false;
  bool overwrite = false;
  TableName name;
  PartitionSpec partition;
};

struct OutputDirectory {
  std::string path;
  bool local = false;
  StorageClauses storage;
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
    std::optional<OutputDirectory> directory;  // In place of the table.
  };

  std::vector<Branch> branches;
};

// MERGE. UPDATE and DELETE are the same with one clause, and no source.
struct ChangeRows {
  struct Clause {
    enum class Verb { kUpdate, kDelete, kInsert };

    Position at;
    Verb verb = Verb::kUpdate;
    NodePtr condition;                 // May be null.
    std::vector<std::string> columns;  // For INSERT, empty for all of them.
    std::vector<NodePtr> values;       // Null for DEFAULT.
  };

  TableName name;
  std::string alias;
  std::shared_ptr<const FromItem> source;  // With the ON condition.
  std::vector<Clause> clauses;             // At most one of each verb.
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
  bool only_views = false;
};

struct ShowTableExtended {
  std::string database;
  std::string pattern;
  PartitionSpec partition;
};

struct ShowCreateDatabase {
  std::string name;
};

struct ShowCreateTable {
  TableName name;
};

struct ShowColumns {
  TableName name;
  std::optional<std::string> pattern;
};

struct ShowProperties {
  TableName name;
  std::optional<std::string> key;
};

struct ShowPartitions {
  TableName name;
  PartitionSpec partition;
};

struct DescribeDatabase {
  std::string name;
  bool extended = false;
};

struct DescribeTable {
  enum class Detail { kPlain, kExtended, kFormatted };

  TableName name;
  Detail detail = Detail::kPlain;
  PartitionSpec partition;
  std::vector<std::string> column;  // Its name, and those of the fields inside it.
};

struct FunctionName {
  Position at;
  std::string database;  // Empty if none was written.
  std::string name;
};

// USING JAR 'uri'.
struct Resource {
  std::string kind;  // jar, file or archive
  std::string uri;
};

struct CreateFunction {
  FunctionName name;
  bool temporary = false;
  std::string class_name;
  std::vector<Resource> resources;
};

struct CreateMacro {
  FunctionName name;
  bool temporary = false;
  std::vector<ColumnDefinition> parameters;
  NodePtr body;
  std::string text;  // The whole statement.
};

// Also DROP MACRO.
struct DropFunction {
  FunctionName name;
  bool is_macro = false;
  bool temporary = false;
  bool if_exists = false;
};

struct ReloadFunctions {};

struct ShowFunctions {
  std::optional<std::string> pattern;
};

// The name may be an operator's.
struct DescribeFunction {
  FunctionName name;
  bool extended = false;
};

struct Explained;

struct Explain {
  std::shared_ptr<const Explained> what;
};

using Statement =
    std::variant<CreateDatabase, AlterDatabase, DropDatabase, Use, CreateTable, CreateView,
                 DropTable, AlterTable, RenameTable, RenamePartition, ExchangePartitions,
                 Concatenate, Analyze, IndexStatement, Truncate, AddPartitions, DropPartitions,
                 RepairTable, LoadData, Insert, ChangeRows, SelectRows, ShowDatabases, ShowTables,
                 ShowTableExtended, ShowCreateDatabase, ShowCreateTable, ShowColumns,
                 ShowProperties, ShowPartitions, DescribeDatabase, DescribeTable, CreateFunction,
                 CreateMacro, DropFunction, ReloadFunctions, ShowFunctions, DescribeFunction,
                 Explain>;

struct Explained {
  Statement statement;
};

}  // namespace ladle::hive

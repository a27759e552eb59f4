// Queries and their expressions, as written. Names are in lower case.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hive/syntax/error.h"
#include "hive/syntax/statement.h"
#include "values/type.h"

namespace ladle::hive {

struct Window;

// An expression. Each comment says what `text` and `operands` hold.
struct Node {
  enum class Form {
    kNull,
    kBoolean,      // true or false
    kNumber,       // as written
    kString,       // the bytes
    kDate,         // the string after DATE
    kTimestamp,    // the string after TIMESTAMP
    kInterval,     // the unit, as "day" or "year to month"; the amount
    kName,         // a column, or the alias before a dot
    kField,        // the name after a dot; what stands before it
    kStar,         // the alias before .*, if any
    kCall,         // [database.]function, or an operator by Hive's name for it; the arguments
    kCast,         // the type, as ToString() spells it; the value
    kScalarQuery,  // nothing
    kExists,       // nothing
    kInQuery,      // nothing; the value that is looked for
  };

  Form form = Form::kNull;
  Position at;
  std::string text;
  std::vector<Node> operands;
  bool distinct = false;               // kCall
  std::shared_ptr<const Window> over;  // kCall
  std::shared_ptr<const Type> type;    // kCast
  QueryPtr query;                      // The last three forms.
  int height = 1;                      // Of the tree below it, through windows and queries.
};

struct SortTerm {
  Node value;
  bool descending = false;
  bool nulls_first = true;
};

struct Frame {
  // Rows or values from the current one: negative precedes it, and nothing is unbounded.
  using Bound = std::optional<int64_t>;

  bool by_range = false;
  Bound start;
  Bound end = 0;
};

struct Window {
  Position at;
  std::string base;  // The named window that supplies whatever this one leaves out.
  std::vector<Node> partition_by;
  std::vector<SortTerm> order_by;
  std::optional<Frame> frame;
};

struct LateralView {
  Node call;
  bool outer = false;
  std::string alias;
  std::vector<std::string> columns;  // Empty for the function's own names.
};

enum class JoinKind { kInner, kLeft, kRight, kFull, kLeftSemi };

// TABLESAMPLE.
struct Sample {
  enum class Unit { kBucket, kRows, kPercent, kBytes };

  Position at;
  Unit unit = Unit::kBucket;
  int64_t count = 0;  // Of rows or bytes; or which bucket, from 1.
  double percent = 0;
  int64_t buckets = 0;
  std::vector<Node> keys;  // Empty for those of the table's own buckets.
};

struct FromItem;
// Each item is joined to all those before it.
using From = std::vector<FromItem>;

struct FromItem {
  Position at;
  std::variant<TableName, QueryPtr, From> source;
  std::optional<Sample> sample;
  std::string alias;                 // May be empty.
  std::vector<std::string> columns;  // Names for those of VALUES.
  std::vector<LateralView> lateral_views;
  JoinKind join = JoinKind::kInner;
  std::optional<Node> on;
  std::vector<Node> using_columns;  // Each is a kName.
};

struct SelectItem {
  Node value;
  std::vector<std::string> aliases;  // Only a table function may have several.
};

// TRANSFORM, MAP or REDUCE: the select list goes to a program, and the rows are what that prints.
struct Transform {
  Position at;
  std::string command;
  std::vector<ColumnDefinition> columns;  // Empty without AS.
  StorageClauses input;                   // Only ROW FORMAT.
  StorageClauses output;
};

struct Select {
  enum class Totals { kNone, kRollup, kCube, kSets };

  bool distinct = false;
  std::vector<SelectItem> items;
  std::shared_ptr<const Transform> transform;
  From from;
  std::vector<LateralView> lateral_views;  // Over the whole of `from`.
  std::optional<Node> where;
  std::vector<Node> group_by;
  Totals totals = Totals::kNone;
  std::vector<std::vector<Node>> grouping_sets;  // Of kSets.
  std::optional<Node> having;
  std::vector<std::pair<std::string, Window>> windows;
};

// Groups from the left: in Hive, INTERSECT binds no tighter than the others.
struct SetOperation {
  enum class Operator { kUnionAll, kUnion, kIntersectAll, kIntersect, kExceptAll, kExcept };

  std::vector<QueryPtr> operands;
  std::vector<Operator> operators;  // One between each two operands.
};

struct ValueRows {
  std::vector<std::vector<Node>> rows;  // All of one length.
};

struct CommonTable {
  Position at;
  std::string name;
  QueryPtr query;
};

struct Query {
  Position at;
  std::vector<CommonTable> with;
  std::variant<Select, SetOperation, ValueRows> body;
  std::vector<Node> distribute_by;
  std::vector<SortTerm> order_by;
  bool total_order = false;  // ORDER BY, rather than SORT BY or CLUSTER BY.
  std::optional<int64_t> limit;
  int64_t offset = 0;
};

}  // namespace ladle::hive

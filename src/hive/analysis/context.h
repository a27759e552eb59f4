// What the parts of the analyser share while they work on one statement.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/status.h"
#include "hive/analysis/analyse.h"
#include "hive/analysis/scope.h"
#include "hive/functions/functions.h"
#include "hive/syntax/query.h"

namespace ladle::hive::analysis {

// Rows, as SQL that can follow FROM.
struct Relation {
  std::string sql;
  Columns columns;
  // Only a query's result has them.
  std::vector<std::string> headers;
  // Whether the rows come from a sort, whose order collect_list() then has to keep.
  bool is_sorted = false;
};

// One mention of a table, or the output of a TRANSFORM. The SQL calls it ScanName() of its index;
// what that stands for is settled last, when every filter on its partition keys is known.
struct Scan {
  TableShape table;
  std::vector<std::string> column_names;
  std::vector<std::string> conditions;
  std::string file_column;
  std::shared_ptr<const ScriptRun> script;
};

// No SQL has this byte, as SqlString() and SqlName() spell it out.
inline constexpr char kScanMark = '\0';
inline std::string ScanName(size_t index) { return fmt::format("{0}{1}{0}", kScanMark, index); }

struct Context {
  // A column with a new name in SQL.
  Expression NewColumn(const Type& type) {
    return {.type = type, .sql = fmt::format("c{}", column_count++)};
  }

  // Of the view that is being expanded. Otherwise empty, for the current one.
  std::string database() const { return open_views.empty() ? "" : open_views.back().database; }

  Tables& tables;
  Functions& functions;
  QuerySettings settings = tables.settings();
  std::vector<Scan> scans;
  // The WITH queries that are being analysed, and so cannot be named.
  std::vector<const CommonTable*> open_tables;
  // The views that are being expanded, by their full names.
  std::vector<TableName> open_views;
  // The one whose body is being bound.
  const CustomFunction* macro = nullptr;
  // What Tables::FindFunction() gave, by database and name.
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const CustomFunction>> custom;
  int macro_call_count = 0;
  int column_count = 0;
  int part_count = 0;
  int query_depth = 0;
  int expression_depth = 0;
  // The most groupings and subqueries of expressions that lie on top of each other.
  int layers = 0;
};

// A SELECT list under construction, which computes each different expression once.
class Layer {
 public:
  explicit Layer(Context& context) : context_(context) {}

  // The column that holds `value` above this layer.
  Expression Add(const Expression& value);
  // The same, but never a column that it has already.
  Expression AddAnew(const Expression& value);
  // Passes on a column from below under its own name.
  void Keep(const Expression& column) { items_.push_back(column.sql); }

  const std::vector<std::string>& items() const { return items_; }
  // `from_sql` with these columns beside its own.
  std::string Extend(std::string from_sql) const;

 private:
  Context& context_;
  std::vector<std::string> items_;
  std::unordered_map<std::string, Expression> columns_by_sql_;
};

// In parentheses, so that it can follow FROM in turn. `clauses` is empty or starts with a space.
std::string SelectSql(const std::vector<std::string>& items, std::string_view from_sql,
                      std::string_view clauses = "");

std::vector<std::string> SqlOf(const Columns& columns);

// These two refuse a statement that has grown past all reason, as when each query of a WITH uses
// the one before it twice. A part is a query, or an item of a FROM.
Status CountPart(Context& context, Position at);
Status CheckSize(Position at, std::string_view sql);

// DuckDB's planning takes twice as long with each layer. Puts `count` on top of those that the
// context has gained since it had `beside`, and was set to none.
Status AddLayers(Context& context, Position at, int count, int beside);

// Gives a position and a number to the failure of a part that knows neither.
template <typename T>
Result<T> Located(Position at, Result<T> result, ErrorCode code = ErrorCode::kWrongArguments) {
  if (result.ok()) return result;
  const auto number = ErrorNumber(result.status());
  return ErrorAt(at, number ? static_cast<ErrorCode>(*number) : code, result.status().message());
}

}  // namespace ladle::hive::analysis

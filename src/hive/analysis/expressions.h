// Gives expressions their types and SQL. What an operator or a function means is Functions' to say.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "hive/analysis/context.h"
#include "hive/analysis/scope.h"
#include "hive/syntax/query.h"

namespace ladle::hive::analysis {

class GroupingSets;

// What is left of the rows above a GROUP BY or a DISTINCT.
struct Grouping {
  // The keys that are plain columns.
  Columns columns;
  // The others, each with the column that holds it.
  std::vector<std::pair<const Node*, Expression>> expressions;
  // Collects the aggregates. Null above a DISTINCT, where there can be no more.
  Layer* aggregates = nullptr;
  // The column that numbers the rows below, if they are sorted.
  std::string order_sql;
  const GroupingSets* sets = nullptr;
};

struct Windows {
  std::span<const std::pair<std::string, Window>> named;
  // Collects the calls.
  Layer layer;
  int call_count = 0;
};

// Where in a query an expression stands, which decides what it may contain.
struct Place {
  const Scope& scope;
  std::string_view clause;  // For messages: "WHERE".
  const Grouping* grouping = nullptr;
  Windows* windows = nullptr;
  // Columns of the select list that hide those of `scope`.
  std::span<const ScopeColumn> aliases;
};

Result<Expression> Bind(Context& context, const Node& node, const Place& place);

// The SQL of a WHERE, ON or HAVING.
Result<std::string> BindCondition(Context& context, const Node& node, const Place& place);

// Expands any * among them.
Result<std::vector<Expression>> BindArguments(Context& context, const Node& call,
                                              const Place& place);

// The columns of *, alias.* or a pattern, which above a GROUP BY must all be keys.
Result<Columns> BindStar(const Node& star, const Place& place);

// One item of ORDER BY in SQL, for a term whose value has been bound.
Result<std::string> SortSql(Context& context, const SortTerm& term, const Expression& value);

// Does not look into subqueries, whose aggregates are their own.
bool HasAggregate(Context& context, const Node& node);
bool HasAggregate(Context& context, const Window& window);

}  // namespace ladle::hive::analysis

// Hive's operators, casts and functions: their types, and the DuckDB SQL that computes them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "hive/functions/expression.h"
#include "values/time_zone.h"
#include "values/type.h"

namespace ladle::query {
class Session;
}

namespace ladle::hive {

enum class FunctionKind {
  kScalar,
  kAggregate,  // May also have an OVER clause.
  kWindow,     // Must have one.
  kTable,
};

// By its name in any letter case. Fails only for an unknown name, and then offers the nearest one.
Result<FunctionKind> KindOfFunction(std::string_view name);

// Sorted, with those of the operators.
std::vector<std::string> FunctionNames();

// The type of a UNION's column. Cast each branch to it.
Result<Type> UnionType(const Type& a, const Type& b);

// What a table function makes of each row.
struct Generator {
  // An item for a SELECT list. It repeats the rest of the row once for each generated row.
  std::string sql;
  // With Hive's default names.
  Schema columns;

  // One of `columns`, in a query around that one, where `item_sql` names the item.
  Expression ColumnOf(std::string_view item_sql, size_t column) const;
};

// The SQL of its expressions runs in `session` only. Errors do not say where in the script they
// are.
class Functions {
 public:
  Functions(query::Session& session, TimeZone zone);

  // Takes the time that current_date and current_timestamp give from now on.
  void StartStatement();

  // What current_database() gives.
  void UseDatabase(std::string database) { database_ = std::move(database); }

  // A scalar function, or an operator by Hive's own name for it:
  //   + - * / % div & | ^ ~ || = == != <> < <= > >= <=> not ! like rlike regexp  (+ - also unary)
  //   and, or                  two or more operands
  //   isnull, isnotnull, istrue, isnottrue, isfalse, isnotfalse
  //   in(x, item, ...)         between(x, low, high)         index(array or map, key)
  //   when(condition, result, ..., [else])                   case(x, value, result, ..., [else])
  //   likeany(x, pattern, ...), likeall(x, pattern, ...)
  //   internal_interval(unit, amount), where the unit is a string such as "day" or "year to month"
  // NOT IN, NOT LIKE and NOT BETWEEN are `not` of those. EXTRACT(year FROM x) is year(x).
  Result<Expression> Call(std::string_view name, std::vector<Expression> arguments);

  // count(*) has no arguments. `order_sql` numbers the rows, if they have an order to keep.
  Result<Expression> Aggregate(std::string_view name, std::vector<Expression> arguments,
                               bool distinct, std::string order_sql);

  // A window function or an aggregate. `window_sql` is what goes in the parentheses after OVER.
  Result<Expression> Window(std::string_view name, std::vector<Expression> arguments, bool distinct,
                            std::string_view window_sql);

  // With `outer`, a row that generates nothing gets one row of NULLs.
  Result<Generator> Generate(std::string_view name, std::vector<Expression> arguments, bool outer);

  // value.name, of a struct or of an array of structs.
  Result<Expression> Field(const Expression& value, std::string_view name);

  // CAST: a value that does not convert gives NULL.
  Result<Expression> Cast(const Expression& value, const Type& type);

  // The conversion on INSERT. A value that would be cut or become NULL fails the query, with a
  // message that names it and the column.
  Result<Expression> Assign(const Expression& value, const Column& column);

  // For WHERE, ON and HAVING. Refuses what is not a boolean.
  Result<Expression> Condition(const Expression& value);

  // Converts them all to the type in which = compares them, as for x IN (SELECT y ...).
  Result<std::vector<Expression>> Comparable(std::vector<Expression> values);

  // What to put in ORDER BY, and in a window's PARTITION BY, in place of the value's own SQL.
  // Refuses a type that has no order.
  Result<std::string> SortKey(const Expression& value) const;

  // The text of an expression that `is_constant`, as a cast to string gives it; nothing for NULL.
  Result<std::optional<std::string>> ConstantOf(const Expression& value);

  // An integer or a decimal. If it is a constant, it becomes a decimal of just the digits that its
  // value needs, which is how Hive computes with one.
  Result<Expression> Narrowed(const Expression& value);

  query::Session& session() const { return session_; }
  const TimeZone& zone() const { return zone_; }
  const std::string& database() const { return database_; }
  // In microseconds since 1970.
  int64_t statement_instant() const { return statement_instant_; }

 private:
  query::Session& session_;
  TimeZone zone_;
  std::string database_ = "default";
  int64_t statement_instant_ = 0;
};

}  // namespace ladle::hive

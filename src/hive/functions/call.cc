#include "hive/functions/call.h"

#include <algorithm>

#include "query/session.h"
#include "query/sql_text.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

constexpr size_t kLongestRepeatedSql = 500;

// No column has this name. An inner lambda may hide an outer one's, as a body uses only its own.
constexpr std::string_view kLambdaParameter = "\"lambda item\"";

}  // namespace

Expression Derived(Type type, std::string sql, std::span<const Expression> parts) {
  return {.type = std::move(type),
          .sql = std::move(sql),
          .is_constant = std::ranges::all_of(parts, &Expression::is_constant),
          .is_random = std::ranges::any_of(parts, &Expression::is_random),
          .has_subquery = std::ranges::any_of(parts, &Expression::has_subquery)};
}

Expression Compose(Type type, std::string_view pattern, std::initializer_list<Expression> parts) {
  std::string sql;
  for (const Expression& part : parts) {
    const size_t hole = pattern.find("{}");
    sql.append(pattern.substr(0, hole)).append(part.sql);
    pattern.remove_prefix(hole + 2);
  }
  return Derived(std::move(type), sql.append(pattern), parts);
}

Expression NativeCast(const Expression& value, const Type& type) {
  const std::string sql_type = query::SqlType(type);
  const bool is_same = sql_type == query::SqlType(value.type);
  return Derived(type, is_same ? value.sql : fmt::format("CAST({} AS {})", value.sql, sql_type),
                 {&value, 1});
}

std::string JoinSql(std::span<const Expression> parts, std::string_view separator) {
  std::string sql;
  for (const Expression& part : parts) sql.append(sql.empty() ? "" : separator).append(part.sql);
  return sql;
}

Expression Apply(const Functions& functions, std::string_view name,
                 std::span<const Expression> arguments, Type result, Kernel kernel, Traits traits) {
  query::Function function{.name = std::string(name),
                           .variant = std::move(traits.variant),
                           .result = result,
                           .kernel = std::move(kernel),
                           .has_effects = traits.has_effects};
  for (const Expression& argument : arguments) function.parameters.push_back(argument.type);
  const std::string sql_name = functions.session().Define(std::move(function));
  return Derived(std::move(result), fmt::format("{}({})", sql_name, JoinSql(arguments)), arguments);
}

Result<Expression> MapItems(const Expression& array, const Body& body) {
  // Whether the result is a constant is up to the array, and to what else the body uses.
  const Expression item{.type = array.type.children[0].type,
                        .sql = std::string(kLambdaParameter),
                        .is_constant = array.is_constant};
  ARROW_ASSIGN_OR_RAISE(const Expression result, body(item));
  return Compose(Type::List(result.type), "list_transform({}, lambda {}: {})",
                 {array, item, result});
}

Result<Expression> Once(const Expression& value, const Body& body) {
  if (!value.is_random && value.sql.size() <= kLongestRepeatedSql) return body(value);
  ARROW_ASSIGN_OR_RAISE(const Expression results,
                        MapItems(Compose(Type::List(value.type), "[{}]", {value}), body));
  if (results.has_subquery && !value.is_random) return body(value);  // No lambda can hold one.
  return Compose(results.type.children[0].type, "list_extract({}, 1)", {results});
}

Expression Call::Compute(Type result, Kernel kernel, Traits traits) const {
  return Apply(functions, name, arguments, std::move(result), std::move(kernel), std::move(traits));
}

Expression Call::Compute(Kind result, Kernel kernel, Traits traits) const {
  return Compute(Type::Of(result), std::move(kernel), std::move(traits));
}

Expression Call::Native(Type result, std::string_view function) const {
  return Derived(std::move(result), fmt::format("{}({})", function, JoinSql(arguments)), arguments);
}

void Call::Default(size_t index, Expression value) {
  if (size() == index) arguments.push_back(std::move(value));
}

Result<std::string> Call::Constant(size_t index) const {
  if (arguments[index].is_constant) {
    ARROW_ASSIGN_OR_RAISE(auto text, functions.ConstantOf(arguments[index]));
    if (text) return std::move(*text);
  }
  return Error("argument {} of {} must be a constant, and not NULL", index + 1, name);
}

Status Call::RequireAtLeast(size_t index, int64_t least) const {
  ARROW_ASSIGN_OR_RAISE(const std::string text, Constant(index));
  if (*ParseInteger(text) >= least) return Status::OK();
  return Error("argument {} of {} must be {} or more, not {}", index + 1, name, least, text);
}

Traits Call::FailsUnlessConstant(size_t first) const {
  const bool is_fixed =
      std::ranges::all_of(std::span(arguments).subspan(first), &Expression::is_constant);
  return {.variant = is_fixed ? "fixed" : "", .has_effects = !is_fixed};
}

Status Call::WrongType(size_t index, std::string_view wanted) const {
  return Error("argument {} of {} is {}, but must be {}", index + 1, name,
               ToString(arguments[index].type), wanted);
}

Status TooLong(std::string_view function) {
  return Error("{} would make a value of more than 1 GB", function);
}

Expression Aggregated(const Call& call, Type type, std::string_view function,
                      const Expression& value) {
  return {.type = std::move(type),
          .sql = fmt::format("{}({}{}){}", function, call.distinct ? "DISTINCT " : "", value.sql,
                             call.over_sql)};
}

}  // namespace ladle::hive

// What the families of functions are written with.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "hive/functions/expression.h"
#include "hive/functions/functions.h"
#include "query/function.h"
#include "values/type.h"

namespace ladle::hive {

using query::Input;
using query::Items;
using query::Kernel;
using query::Output;
using query::RowByRow;
using Inputs = std::span<const Input>;

// An expression of `sql`, which is made of those of `parts`.
Expression Derived(Type type, std::string sql, std::span<const Expression> parts);

// Fills each {} of `pattern` with one of `parts`.
Expression Compose(Type type, std::string_view pattern, std::initializer_list<Expression> parts);

// DuckDB's own cast, for where it gives Hive's answer and cannot fail.
Expression NativeCast(const Expression& value, const Type& type);

std::string JoinSql(std::span<const Expression> parts, std::string_view separator = ", ");

// As in query::Function.
struct Traits {
  std::string variant;
  bool has_effects = false;
};

Expression Apply(const Functions& functions, std::string_view name,
                 std::span<const Expression> arguments, Type result, Kernel kernel,
                 Traits traits = {});

using Body = std::function<Result<Expression>(const Expression& value)>;

// An array of what `body` makes of each item of `array`.
Result<Expression> MapItems(const Expression& array, const Body& body);

// For SQL that needs a value more than once: `body` may repeat what it is given. That is the value
// itself only if it is short and not random, so that SQL cannot double with each level of nesting.
Result<Expression> Once(const Expression& value, const Body& body);

// One use of a function, with arguments that fit its signature.
struct Call {
  Functions& functions;
  std::string_view name;  // The first of the signature's names.
  std::vector<Expression> arguments;
  bool distinct = false;
  std::string over_sql;   // " OVER (...)", or nothing.
  std::string order_sql;  // As in Functions::Aggregate().
  bool outer = false;     // Of LATERAL VIEW OUTER.

  size_t size() const { return arguments.size(); }
  Expression& operator[](size_t index) { return arguments[index]; }

  // Runs a kernel on the arguments.
  Expression Compute(Type result, Kernel kernel, Traits traits = {}) const;
  Expression Compute(Kind result, Kernel kernel, Traits traits = {}) const;

  // Calls one of DuckDB's functions on the arguments.
  Expression Native(Type result, std::string_view function) const;

  // Supplies an optional argument, unless it was given.
  void Default(size_t index, Expression value);

  // The text of an argument that must be a constant other than NULL.
  Result<std::string> Constant(size_t index) const;

  // Of an integer argument that must be a constant.
  Status RequireAtLeast(size_t index, int64_t least) const;

  // For a kernel that fails on a bad value of just the arguments from `first` on.
  Traits FailsUnlessConstant(size_t first) const;

  // `wanted` is like "a string or an array of strings".
  Status WrongType(size_t index, std::string_view wanted) const;
};

// A value that a function makes may be this long.
inline constexpr int64_t kLongestResultBytes = int64_t{1} << 30;
Status TooLong(std::string_view function);

// Makes a kernel of compute(inputs, row, output), which sets that row and returns a Status. Any
// NULL argument gives NULL. For what RowByRow() cannot do: nested values, and any number of
// arguments.
template <typename F>
Kernel EachRow(F compute) {
  return [compute = std::move(compute)](Inputs inputs, Output& output, size_t rows) mutable {
    for (size_t row = 0; row < rows; ++row) {
      auto input = inputs.begin();
      while (input != inputs.end() && !input->IsNull(row)) ++input;
      if (input == inputs.end()) {
        ARROW_RETURN_NOT_OK(compute(inputs, row, output));
      } else {
        output.SetNull(row);
      }
    }
    return Status::OK();
  };
}

// One of DuckDB's aggregates, with the call's DISTINCT and OVER.
Expression Aggregated(const Call& call, Type type, std::string_view function,
                      const Expression& value);

// Builds the call of a function that is just `kFunction` of each row's values.
template <Kind kResult, auto kFunction>
Result<Expression> Computed(Call& call) {
  return call.Compute(kResult, RowByRow<kFunction>());
}

// Keeps what the latest text gave, since a pattern is nearly always the same in every row.
template <typename Compiled>
class LastCompiled {
 public:
  Result<Compiled*> Get(std::string_view text) {
    if (!compiled_ || text != text_) [[unlikely]] {
      ARROW_ASSIGN_OR_RAISE(compiled_, Compiled::Compile(text));
      text_ = text;
    }
    return &*compiled_;
  }

  // Reports a bad literal now, and spares each thread the work.
  static Result<LastCompiled> For(const Expression& text) {
    LastCompiled last;
    if (text.constant) ARROW_RETURN_NOT_OK(last.Get(*text.constant));
    return last;
  }

 private:
  std::string text_;
  std::optional<Compiled> compiled_;
};

}  // namespace ladle::hive

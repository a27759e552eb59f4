#include <algorithm>
#include <array>

#include "hive/functions/decimal_math.h"
#include "hive/functions/keys.h"
#include "hive/functions/signature.h"
#include "hive/functions/types.h"
#include "query/distinct_values.h"
#include "query/ordered_set.h"
#include "query/sql_text.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

Result<Expression> Count(Call& call) {
  if (call.size() == 0 && call.distinct) return Error("count(DISTINCT) needs something to count");
  if (call.size() > 1 && !call.distinct) return Error("count of several values needs DISTINCT");
  call.Default(0, {.sql = "*"});
  return Aggregated(call, Type::Of(Kind::kInt64), "count",
                    call.size() > 1 ? KeyOf(call.functions, call.arguments) : call[0]);
}

// To both of these, a NULL inside a value loses. DuckDB takes it for the greatest.
Result<Expression> LeastNested(Call& call, const Type& type) {
  ARROW_ASSIGN_OR_RAISE(const Expression value, call.functions.Cast(call[0], type));
  return Aggregated(call, type, "min", value);
}

Result<Expression> GreatestNested(Call& call, const Type& type) {
  const auto with_key = [&](const Expression& value) -> Result<Expression> {
    ARROW_ASSIGN_OR_RAISE(const Expression kept, call.functions.Cast(value, type));
    return Compose({}, "(CASE WHEN {} IS NOT NULL THEN struct_pack(k := {}, v := {}) END)",
                   {value, KeyOf(call.functions, {&value, 1}), kept});
  };
  ARROW_ASSIGN_OR_RAISE(const Expression pair, Once(call[0], with_key));
  return Compose(type, "struct_extract_at({}, 2)", {Aggregated(call, {}, "max", pair)});
}

Result<Expression> Extreme(Call& call) {
  if (!IsNested(call[0].type.kind)) return Aggregated(call, call[0].type, call.name, call[0]);
  ARROW_RETURN_NOT_OK(call.functions.SortKey(call[0]));
  // As bytes, since DuckDB damages the strings in nested values that it compares.
  const Type type = AsBytes(call[0].type);
  ARROW_ASSIGN_OR_RAISE(const Expression extreme,
                        call.name == "min" ? LeastNested(call, type) : GreatestNested(call, type));
  return call.functions.Cast(extreme, call[0].type);
}

// To these aggregates, a string that is no number counts as 0.
Result<Expression> Addend(const Call& call) {
  const Expression& value = call.arguments[0];
  if (IsNumber(value.type.kind)) return value;
  if (value.type.kind == Kind::kNull || value.type.kind == Kind::kTimestamp) {
    return call.functions.Cast(value, Type::Of(Kind::kDouble));
  }
  if (value.type.kind != Kind::kString) return call.WrongType(0, "a number or a string");
  return call.Compute(Kind::kDouble, RowByRow([](std::string_view text) {
                        return ParseFloating<double>(text).value_or(0);
                      }));
}

Result<Expression> Sum(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Expression value, Addend(call));
  const Type& type = value.type;
  if (IsFloating(type.kind)) return Aggregated(call, Type::Of(Kind::kDouble), "sum", value);
  if (IsInteger(type.kind)) {
    return Compose(Type::Of(Kind::kInt64), "CAST({} AS BIGINT)",
                   {Aggregated(call, {}, "sum", value)});
  }
  // DuckDB does not hold its sum to 38 digits.
  const Expression sum = Aggregated(call, Type::Decimal(kMaxPrecision, type.scale), "sum", value);
  const int precision = std::min(type.precision + 10, kMaxPrecision);
  return Apply(call.functions, "fitted", {&sum, 1}, Type::Decimal(precision, type.scale),
               RowByRow([precision](Int128 total) {
                 return FitsPrecision(total, precision) ? std::optional(total) : std::nullopt;
               }));
}

Result<Expression> Avg(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Expression value, Addend(call));
  if (value.type.kind != Kind::kDecimal)
    return Aggregated(call, Type::Of(Kind::kDouble), "avg", value);

  const int whole = WholeDigits(value.type);
  const int scale = std::min(value.type.scale + 4, kMaxPrecision - whole);
  const Type type = Type::Decimal(whole + scale, scale);
  const Type sum_type = Type::Decimal(kMaxPrecision, value.type.scale);
  const Type count_type = Type::Of(Kind::kInt64);
  const auto divide = [&](const Expression& sum, const Expression& count) {
    const DecimalOperation division(Operator::kDivide, sum_type, AsDecimal(count_type), type);
    return Apply(call.functions, "mean", std::array{sum, count}, type,
                 RowByRow([=](Int128 total, int64_t rows) { return division(total, rows); }));
  };
  if (!value.is_random) {
    return divide(Aggregated(call, sum_type, "sum", value),
                  Aggregated(call, count_type, "count", value));
  }
  // Two aggregates would each draw values of their own.
  Expression values = Aggregated(call, Type::List(value.type), "list", value);
  values.is_random = true;
  return Once(values, [&](const Expression& list) {
    return divide(Compose(sum_type, "list_sum({})", {list}),
                  Compose(count_type, "list_count({})", {list}));
  });
}

Result<Expression> Spread(Call& call) {
  const Type type = Type::Of(Kind::kDouble);
  ARROW_ASSIGN_OR_RAISE(Expression value, Addend(call));
  ARROW_ASSIGN_OR_RAISE(value, call.functions.Cast(value, type));
  if (value.is_random) return Aggregated(call, type, call.name, value);
  // DuckDB's variance fails where it would be infinite or NaN. Its covariance does not.
  const Expression variance =
      Aggregated(call, type, call.name.ends_with("pop") ? "covar_pop" : "covar_samp",
                 Compose(type, "{}, {}", {value, value}));
  return call.name.starts_with("var") ? variance : Compose(type, "sqrt({})", {variance});
}

// Drops the NULLs from DuckDB's list, and perhaps the repeats. Its own ways lose the order.
class Collector {
 public:
  explicit Collector(bool is_set) : is_set_(is_set) {}

  Status operator()(Inputs inputs, Output& output, size_t rows) {
    const Input& values = inputs[0].child(0);
    for (size_t row = 0; row < rows; ++row) {
      const Items all = inputs[0].IsNull(row) ? Items() : inputs[0].Get<Items>(row);
      kept_.clear();
      seen_.Clear();
      for (size_t item = all.first; item < all.end(); ++item) {
        if (!values.IsNull(item) && (!is_set_ || IsNew(values, item))) kept_.push_back(item);
      }
      size_t next = output.SetItems(row, kept_.size()).first;
      for (const size_t item : kept_) output.child(0).Copy(next++, values, item);
    }
    return Status::OK();
  }

 private:
  bool IsNew(const Input& values, size_t item) {
    key_.clear();
    values.AppendKey(item, key_);
    return seen_.Insert(key_);
  }

  bool is_set_;
  std::string key_;
  query::OrderedSet seen_;
  std::vector<size_t> kept_;
};

Result<Expression> Collect(Call& call) {
  const bool is_set = std::exchange(call.distinct, false) || call.name == "collect_set";
  const Type type = call[0].type;
  if (is_set && call.order_sql.empty() && call.over_sql.empty() &&
      (type.kind == Kind::kString || IsInteger(type.kind))) {
    const Expression value =
        NativeCast(call[0], IsInteger(type.kind) ? Type::Of(Kind::kInt64) : type);
    return NativeCast(Aggregated(call, Type::List(value.type), query::kDistinctValues, value),
                      Type::List(type));
  }
  if (!call.order_sql.empty()) call[0].sql += " ORDER BY " + call.order_sql;
  const Expression list = Aggregated(call, Type::List(call[0].type), "list", call[0]);
  return Apply(call.functions, is_set ? "set" : "list", {&list, 1}, list.type, Collector(is_set));
}

Result<Expression> SumOrZero(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Expression sum, Sum(call));
  return Compose(sum.type, fmt::format("coalesce({{}}, CAST(0 AS {}))", query::SqlType(sum.type)),
                 {sum});
}

// The analysis of a query answers it wherever it may stand.
Result<Expression> Grouping(Call& /*call*/) {
  return Error("grouping needs GROUP BY with GROUPING SETS, CUBE or ROLLUP");
}

}  // namespace

Signatures AggregateSignatures() {
  using enum Takes;
  constexpr FunctionKind kAggregate = FunctionKind::kAggregate;
  return {
      {"count",
       {Repeated(kAny)},
       Count,
       "count(x, ...)",
       "The rows in which no argument is NULL. `count(*)` counts every row; several arguments need "
       "`DISTINCT`",
       kAggregate},
      {"min", {kAny}, Extreme, "min(x)", "The least value, also of arrays and structs", kAggregate},
      {"max",
       {kAny},
       Extreme,
       "max(x)",
       "The greatest value, also of arrays and structs",
       kAggregate},
      {"sum",
       {kAny},
       Sum,
       "sum(x)",
       "The total. A string that is no number counts as 0. Of a `decimal(p,s)`, a "
       "`decimal(p+10,s)`",
       kAggregate},
      {"$sum0",
       {kAny},
       SumOrZero,
       "$sum0(x)",
       "The total, which is 0 if there are no values",
       kAggregate},
      {"avg",
       {kAny},
       Avg,
       "avg(x)",
       "The mean. A string that is no number counts as 0. Of a `decimal(p,s)`, a "
       "`decimal(p+4,s+4)`",
       kAggregate},
      {"stddev_pop stddev std",
       {kAny},
       Spread,
       "stddev_pop(x)",
       "The standard deviation of the population",
       kAggregate},
      {"stddev_samp",
       {kAny},
       Spread,
       "stddev_samp(x)",
       "The standard deviation of a sample",
       kAggregate},
      {"var_pop variance",
       {kAny},
       Spread,
       "var_pop(x)",
       "The variance of the population",
       kAggregate},
      {"var_samp", {kAny}, Spread, "var_samp(x)", "The variance of a sample", kAggregate},
      {"collect_list",
       {kAny},
       Collect,
       "collect_list(x)",
       "An array of the values. They have no fixed order, unless they come from a subquery that "
       "has `SORT BY`, or `ORDER BY` with `LIMIT`",
       kAggregate},
      {"collect_set",
       {kAny},
       Collect,
       "collect_set(x)",
       "As `collect_list`, without repeats",
       kAggregate},
      {"grouping",
       {kAny, Repeated(kAny)},
       Grouping,
       "grouping(key, ...)",
       "A bit for each key, which is 1 if the row's grouping set leaves it out"},
  };
}

}  // namespace ladle::hive

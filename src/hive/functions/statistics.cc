// The aggregates of pairs. Each skips a row in which either value is NULL.
#include <array>
#include <cmath>

#include "hive/functions/signature.h"

namespace ladle::hive {
namespace {

using MaybeDouble = std::optional<double>;

Type Double() { return Type::Of(Kind::kDouble); }

Expression OfPair(const Call& call, Type type, std::string_view function, const Expression& a,
                  const Expression& b) {
  return Aggregated(call, std::move(type), function, Compose({}, "{}, {}", {a, b}));
}

// One of the two arguments, in the rows that have the other.
Expression Paired(const Call& call, size_t index) {
  const Expression& value = call.arguments[index];
  return Compose(value.type, "(CASE WHEN {} IS NOT NULL THEN {} END)",
                 {call.arguments[1 - index], value});
}

// DuckDB's other statistics fail where a variance is infinite or NaN. Its covariance does not.
Expression Covariance(const Call& call, size_t a, size_t b) {
  return OfPair(call, Double(), "covar_pop", a == b ? Paired(call, a) : call.arguments[a],
                call.arguments[b]);
}

Result<Expression> Covar(Call& call) { return OfPair(call, Double(), call.name, call[1], call[0]); }

Result<Expression> PairCount(Call& call) {
  return Aggregated(call, Type::Of(Kind::kInt64), "count", Paired(call, 0));
}

template <size_t kIndex>
Result<Expression> Mean(Call& call) {
  Call of_one = call;
  of_one.arguments = {Paired(call, kIndex)};
  ARROW_ASSIGN_OR_RAISE(const Signature* average, FindSignature("avg"));
  return Resolve(*average, std::move(of_one));
}

template <size_t kA, size_t kB>
Result<Expression> SumOfProducts(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Expression count, PairCount(call));
  return Compose(Double(), "({} * {})", {Covariance(call, kA, kB), count});
}

MaybeDouble Correlation(double xy, double xx, double yy) {
  return xx == 0 || yy == 0 ? MaybeDouble() : xy / std::sqrt(xx) / std::sqrt(yy);
}

MaybeDouble Determination(double xy, double xx, double yy) {
  if (xx == 0) return std::nullopt;
  return yy == 0 ? 1 : xy * xy / xx / yy;
}

template <auto kFunction>
Result<Expression> OfCovariances(Call& call) {
  // Three aggregates would each draw values of their own.
  if (call[0].is_random || call[1].is_random)
    return OfPair(call, Double(), call.name, call[0], call[1]);
  const std::array covariances = {Covariance(call, 0, 1), Covariance(call, 1, 1),
                                  Covariance(call, 0, 0)};
  return Apply(call.functions, call.name, covariances, Double(), RowByRow<kFunction>());
}

Result<Expression> Slope(Call& call) {
  return call.functions.Call("/", {Covariance(call, 0, 1), Covariance(call, 1, 1)});
}

Result<Expression> Intercept(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Expression slope, Slope(call));
  ARROW_ASSIGN_OR_RAISE(const Expression y, Mean<0>(call));
  ARROW_ASSIGN_OR_RAISE(const Expression x, Mean<1>(call));
  return Compose(Double(), "({} - {} * {})", {y, slope, x});
}

// DISTINCT would apply to each of DuckDB's aggregates on its own.
template <Result<Expression> (*kBuild)(Call&)>
Result<Expression> OfAll(Call& call) {
  if (call.distinct)
    return Error("{} does not take DISTINCT; select the distinct pairs first", call.name);
  return kBuild(call);
}

}  // namespace

Signatures StatisticSignatures() {
  using enum Takes;
  constexpr FunctionKind kAggregate = FunctionKind::kAggregate;
  const std::vector<Parameter> pair = {kDouble, kDouble};
  return {
      {"covar_pop", pair, Covar, "covar_pop(y, x)",
       "The covariance of the population. Like the others of two values, it skips a row where "
       "either is NULL",
       kAggregate},
      {"covar_samp", pair, Covar, "covar_samp(y, x)", "The covariance of a sample", kAggregate},
      {"corr", pair, OfAll<OfCovariances<Correlation>>, "corr(y, x)",
       "Pearson's correlation; NULL if either never varies", kAggregate},
      {"regr_count", pair, OfAll<PairCount>, "regr_count(y, x)", "The number of pairs", kAggregate},
      {"regr_avgx",
       {kNumber, kNumber},
       OfAll<Mean<1>>,
       "regr_avgx(y, x)",
       "The mean of `x`",
       kAggregate},
      {"regr_avgy",
       {kNumber, kNumber},
       OfAll<Mean<0>>,
       "regr_avgy(y, x)",
       "The mean of `y`",
       kAggregate},
      {"regr_slope", pair, OfAll<Slope>, "regr_slope(y, x)",
       "The slope of the line of least squares", kAggregate},
      {"regr_intercept", pair, OfAll<Intercept>, "regr_intercept(y, x)",
       "That line's `y` where `x` is 0", kAggregate},
      {"regr_r2", pair, OfAll<OfCovariances<Determination>>, "regr_r2(y, x)",
       "The share of the variance of `y` that the line explains", kAggregate},
      {"regr_sxx", pair, OfAll<SumOfProducts<1, 1>>, "regr_sxx(y, x)",
       "The sum of the squares of `x` less its mean", kAggregate},
      {"regr_syy", pair, OfAll<SumOfProducts<0, 0>>, "regr_syy(y, x)", "The same of `y`",
       kAggregate},
      {"regr_sxy", pair, OfAll<SumOfProducts<0, 1>>, "regr_sxy(y, x)",
       "The sum of the products of the two, each less its mean", kAggregate},
  };
}

}  // namespace ladle::hive

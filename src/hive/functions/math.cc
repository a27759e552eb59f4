#include <algorithm>
#include <cmath>
#include <numbers>

#include "hive/functions/java_random.h"
#include "hive/functions/literals.h"
#include "hive/functions/signature.h"
#include "hive/functions/types.h"

namespace ladle::hive {
namespace {

using MaybeDouble = std::optional<double>;

MaybeDouble Ln(double x) { return x <= 0 ? MaybeDouble() : std::log(x); }
MaybeDouble Log10(double x) { return x <= 0 ? MaybeDouble() : std::log10(x); }
// Hive divides, which may differ from log2() in the last digit.
MaybeDouble Log2(double x) { return x <= 0 ? MaybeDouble() : std::log(x) / std::numbers::ln2; }
MaybeDouble Sqrt(double x) { return x < 0 ? MaybeDouble() : std::sqrt(x); }
// DuckDB's own fail on infinity.
MaybeDouble Sin(double x) { return std::sin(x); }
MaybeDouble Cos(double x) { return std::cos(x); }
MaybeDouble Tan(double x) { return std::tan(x); }
MaybeDouble Acos(double x) { return std::abs(x) > 1 ? MaybeDouble() : std::acos(x); }
MaybeDouble Asin(double x) { return std::abs(x) > 1 ? MaybeDouble() : std::asin(x); }
// In the order of Java 8's steps.
double Degrees(double x) { return x * 180 / std::numbers::pi; }
double Radians(double x) { return x / 180 * std::numbers::pi; }
// The C library's is often a digit off, even for a cube; with more digits it is not.
double Cbrt(double x) {
  const long double rough = std::cbrt(x);
  return static_cast<double>(std::isnormal(x) ? rough - (rough - x / (rough * rough)) / 3 : rough);
}

std::optional<int64_t> Factorial(int64_t n) {
  if (n < 0 || n > 20) return std::nullopt;
  int64_t product = 1;
  for (; n > 1; --n) product *= n;
  return product;
}

// Unlike C's, Java's has no answer for 1 to an infinite or unknown power.
double Power(double base, double exponent) {
  return std::abs(base) == 1 && !std::isfinite(exponent) ? NAN : std::pow(base, exponent);
}

Result<Expression> Same(Call& call) { return call.Native(Type::Of(Kind::kDouble), call.name); }

Result<Expression> Log(Call& call) {
  if (call.size() == 1) return Computed<Kind::kDouble, Ln>(call);
  return call.Compute(Kind::kDouble, RowByRow([](double base, double x) {
                        return base <= 1 || x <= 0 ? MaybeDouble() : std::log(x) / std::log(base);
                      }));
}

Result<Expression> Abs(Call& call) {
  Type type = call[0].type;
  if (type.kind < Kind::kInt32) type = Type::Of(Kind::kInt32);
  if (type.kind == Kind::kFloat) type = Type::Of(Kind::kDouble);
  return Compose(type, "abs({})", {NativeCast(call[0], type)});
}

Result<Expression> Sign(Call& call) {
  if (call[0].type.kind == Kind::kDecimal) {
    return Compose(Type::Of(Kind::kInt32), "CAST(sign({}) AS INTEGER)", {call[0]});
  }
  call[0] = NativeCast(call[0], Type::Of(Kind::kDouble));
  return call.Compute(Kind::kDouble,
                      RowByRow([](double x) { return x > 0 ? 1.0 : (x == 0 ? 0.0 : -1.0); }));
}

// Like each of Hive's tasks, each thread starts from the seed of its first row.
Kernel SeededRandom() {
  return [random = std::optional<JavaRandom>()](Inputs seed, Output& output, size_t rows) mutable {
    for (size_t row = 0; row < rows; ++row) {
      if (!random) random.emplace(seed[0].IsNull(row) ? 0 : seed[0].Get<int64_t>(row));
      output.Set(row, random->NextDouble());
    }
    return Status::OK();
  };
}

Result<Expression> Rand(Call& call) {
  Expression result = call.size() == 0
                          ? call.Native(Type::Of(Kind::kDouble), "random")
                          : call.Compute(Kind::kDouble, SeededRandom(), {.has_effects = true});
  result.is_constant = false;
  result.is_random = true;
  return result;
}

Result<Expression> E(Call& /*call*/) { return NumberLiteral(fmt::format("{}D", std::numbers::e)); }

template <typename T>
Result<int32_t> Bucket(T value, T first, T last, int64_t count) {
  if (count <= 0 || count >= INT32_MAX) return Error("width_bucket cannot make {} buckets", count);
  if (first == last) return Error("width_bucket needs two bounds that differ");
  if (first < last ? value < first : value > first) return 0;
  if (first < last ? value >= last : value <= last) return count + 1;
  if constexpr (std::is_same_v<T, Int128>) {
    // Beyond this the product could overflow.
    constexpr int kMostDigits = 28;
    if (FitsPrecision(first, kMostDigits) && FitsPrecision(last, kMostDigits)) {
      return count * (value - first) / (last - first) + 1;
    }
  }
  const auto from = static_cast<double>(first);
  const double place = static_cast<double>(count) * (static_cast<double>(value) - from) /
                       (static_cast<double>(last) - from);
  return std::isnan(place) ? 1
                           : static_cast<int32_t>(std::min(place + 1, static_cast<double>(count)));
}

Result<Expression> WidthBucket(Call& call) {
  const auto bounded = Every(std::span(call.arguments).first(3));
  ARROW_ASSIGN_OR_RAISE(const Type type,
                        Unify(call.functions, bounded, "the value and the bounds"));
  const bool is_exact = IsInteger(type.kind) || type.kind == Kind::kDecimal;
  for (Expression* value : bounded)
    *value = NativeCast(*value, is_exact ? AsDecimal(type) : Type::Of(Kind::kDouble));
  return call.Compute(Kind::kInt32,
                      is_exact ? RowByRow<Bucket<Int128>>() : RowByRow<Bucket<double>>(),
                      call.FailsUnlessConstant(1));
}

}  // namespace

Signatures MathSignatures() {
  using enum Takes;
  return {
      {"abs", {kNumber}, Abs, "abs(x)", "`x` without its sign"},
      {"sign", {kNumber}, Sign, "sign(x)", "-1, 0 or 1"},
      {"ln",
       {kDouble},
       Computed<Kind::kDouble, Ln>,
       "ln(x)",
       "The natural logarithm; NULL unless `x` is positive"},
      {"log",
       {kDouble, Optional(kDouble)},
       Log,
       "log([base, ]x)",
       "The logarithm, which is natural if there is no base"},
      {"log2", {kDouble}, Computed<Kind::kDouble, Log2>, "log2(x)", "The logarithm to base 2"},
      {"log10", {kDouble}, Computed<Kind::kDouble, Log10>, "log10(x)", "The logarithm to base 10"},
      {"sqrt",
       {kDouble},
       Computed<Kind::kDouble, Sqrt>,
       "sqrt(x)",
       "The square root; NULL if `x` is negative"},
      {"sin", {kDouble}, Computed<Kind::kDouble, Sin>, "sin(radians)", "The sine"},
      {"cos", {kDouble}, Computed<Kind::kDouble, Cos>, "cos(radians)", "The cosine"},
      {"tan", {kDouble}, Computed<Kind::kDouble, Tan>, "tan(radians)", "The tangent"},
      {"asin",
       {kDouble},
       Computed<Kind::kDouble, Asin>,
       "asin(x)",
       "The angle with that sine; NULL if there is none"},
      {"acos",
       {kDouble},
       Computed<Kind::kDouble, Acos>,
       "acos(x)",
       "The angle with that cosine; NULL if there is none"},
      {"atan", {kDouble}, Same, "atan(x)", "The angle with that tangent"},
      {"degrees",
       {kDouble},
       Computed<Kind::kDouble, Degrees>,
       "degrees(radians)",
       "An angle in degrees"},
      {"radians",
       {kDouble},
       Computed<Kind::kDouble, Radians>,
       "radians(degrees)",
       "An angle in radians"},
      {"cbrt", {kDouble}, Computed<Kind::kDouble, Cbrt>, "cbrt(x)", "The cube root"},
      {"factorial",
       {kInt},
       Computed<Kind::kInt64, Factorial>,
       "factorial(n)",
       "The product of 1 to `n`; NULL unless that is from 0 to 20"},
      {"width_bucket",
       {kNumber, kNumber, kNumber, kBigint},
       WidthBucket,
       "width_bucket(x, first, last, n)",
       "Which of `n` even buckets holds `x`; 0 before them, and `n + 1` from `last` on"},
      {"e", {}, E, "e()", "The base of natural logarithms"},
      {"exp", {kDouble}, Same, "exp(x)", "e to the power `x`"},
      {"power pow",
       {kDouble, kDouble},
       Computed<Kind::kDouble, Power>,
       "power(x, y)",
       "`x` to the power `y`"},
      {"pi", {}, Same, "pi()", "The number pi"},
      {"rand",
       {Optional(kBigint)},
       Rand,
       "rand([seed])",
       "A random double from 0 to below 1. With a seed, Java's sequence, which each thread starts "
       "anew"},
  };
}

}  // namespace ladle::hive

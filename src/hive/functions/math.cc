#include <cmath>
#include <numbers>

#include "hive/functions/signature.h"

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

// The generator that java.util.Random's documentation specifies.
class JavaRandom {
 public:
  explicit JavaRandom(int64_t seed) : state_((static_cast<uint64_t>(seed) ^ kMultiplier) & kMask) {}

  double NextDouble() {
    const uint64_t high = NextBits(26);
    return static_cast<double>((high << 27) + NextBits(27)) * 0x1p-53;
  }

 private:
  static constexpr uint64_t kMultiplier = 0x5DEECE66D;
  static constexpr uint64_t kMask = (uint64_t{1} << 48) - 1;

  uint64_t NextBits(int bits) {
    state_ = (state_ * kMultiplier + 11) & kMask;
    return state_ >> (48 - bits);
  }

  uint64_t state_;
};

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

// Exact arithmetic on decimals, in the result types that Hive gives it.
#pragma once

#include <array>
#include <optional>

#include "values/decimal.h"
#include "values/type.h"

namespace ladle::hive {

enum class Operator { kAdd, kSubtract, kMultiply, kDivide, kRemainder, kPositiveRemainder };

Type DecimalResultType(Operator op, const Type& a, const Type& b);

// Rounds the exact result half away from zero. Gives nothing if it does not fit, or for a division
// by zero.
class DecimalOperation {
 public:
  DecimalOperation(Operator op, const Type& a, const Type& b, const Type& result);

  std::optional<Int128> operator()(Int128 a, Int128 b) const;

 private:
  template <typename Number>
  Number Compute(Number a, Number b) const;

  Operator op_;
  int precision_;
  // Digits added to each operand first, and dropped from the result afterwards.
  int a_shift_ = 0;
  int b_shift_ = 0;
  int dropped_ = 0;
  // Operands of no more digits than these need only 128 bits at every step.
  int a_narrow_digits_;
  int b_narrow_digits_;
};

enum class Rounding { kHalfUp, kHalfEven, kTowardsZero, kFloor, kCeiling };

// Most decimals fit 64 bits, where the processor divides several times as fast.
constexpr Int128 Quotient(Int128 a, Int128 b) {
  const auto narrow_a = static_cast<int64_t>(a);
  const auto narrow_b = static_cast<int64_t>(b);
  return narrow_a == a && narrow_b == b && b > 0 ? narrow_a / narrow_b : a / b;
}

// `divisor` is positive.
constexpr Int128 DivideRounded(Int128 value, Int128 divisor, Rounding rounding) {
  const Int128 quotient = Quotient(value, divisor);
  const Int128 left = value < 0 ? quotient * divisor - value : value - quotient * divisor;
  bool away = false;
  switch (rounding) {
    case Rounding::kHalfUp:
      away = left >= divisor - left;
      break;
    case Rounding::kHalfEven:
      away = left > divisor - left || (left == divisor - left && quotient % 2 != 0);
      break;
    case Rounding::kTowardsZero:
      break;
    case Rounding::kFloor:
      away = left != 0 && value < 0;
      break;
    case Rounding::kCeiling:
      away = left != 0 && value > 0;
      break;
  }
  return quotient + (value < 0 ? -1 : 1) * static_cast<int>(away);
}

// The integer nearest to `value` times ten to the `places`, where that is quick to tell: well away
// from a tie, the error of the product cannot change the answer.
std::optional<int64_t> ClearlyNearest(double value, int64_t places);

// Bytes that sort as the value with `shift` more digits does, for decimals that share no type.
using DecimalKey = std::array<char, 32>;
DecimalKey OrderedKey(Int128 value, int shift);

}  // namespace ladle::hive

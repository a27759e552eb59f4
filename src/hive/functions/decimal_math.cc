#include "hive/functions/decimal_math.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <arrow/util/basic_decimal.h>

#include "hive/functions/types.h"

namespace ladle::hive {
namespace {

using Wide = arrow::BasicDecimal256;

constexpr int kLeastQuotientScale = 6;

Wide ToWide(Int128 value) {
  return Wide(
      arrow::BasicDecimal128(static_cast<int64_t>(value >> 64), static_cast<uint64_t>(value)));
}

Int128 ToNarrow(const Wide& value) {
  const auto words = value.little_endian_array();
  return static_cast<Int128>(UInt128{words[1]} << 64 | words[0]);
}

Int128 Shifted(Int128 value, int digits) { return value * kPowersOfTen[digits]; }
Wide Shifted(const Wide& value, int digits) { return value.IncreaseScaleBy(digits); }

template <typename Number>
Number Magnitude(const Number& value) {
  return value < Number(0) ? -value : value;
}

template <typename Number>
Number Remainder(const Number& a, const Number& b) {
  return a + -(a / b * b);
}

Wide Quotient(const Wide& a, const Wide& b) { return a / b; }
using hive::Quotient;

template <typename Number>
Number DivideHalfUp(const Number& a, const Number& b) {
  const Number quotient = Quotient(a, b);
  const Number left = Magnitude<Number>(a + -(quotient * b));
  if (left < Magnitude(b) + -left) return quotient;
  return quotient + Number((a < Number(0)) == (b < Number(0)) ? 1 : -1);
}

}  // namespace

Type DecimalResultType(Operator op, const Type& a, const Type& b) {
  int scale = std::max(a.scale, b.scale);
  int whole = std::max(WholeDigits(a), WholeDigits(b));
  switch (op) {
    case Operator::kAdd:
    case Operator::kSubtract:
      ++whole;
      break;
    case Operator::kMultiply:
      scale = a.scale + b.scale;
      whole = WholeDigits(a) + WholeDigits(b) + 1;
      break;
    case Operator::kDivide:
      scale = std::max(kLeastQuotientScale, a.scale + b.precision + 1);
      whole = WholeDigits(a) + b.scale;
      break;
    case Operator::kRemainder:
      whole = std::min(WholeDigits(a), WholeDigits(b));
      break;
    case Operator::kPositiveRemainder:
      break;
  }
  if (whole + scale <= kMaxPrecision) return Type::Decimal(whole + scale, scale);
  return Type::Decimal(kMaxPrecision,
                       std::max(kMaxPrecision - whole, std::min(scale, kLeastQuotientScale)));
}

DecimalOperation::DecimalOperation(Operator op, const Type& a, const Type& b, const Type& result)
    : op_(op), precision_(result.precision) {
  if (op == Operator::kMultiply) {
    dropped_ = a.scale + b.scale - result.scale;
    b_narrow_digits_ = std::min(b.precision, std::max(kMaxPrecision - a.precision, 19));
    a_narrow_digits_ = dropped_ > kMaxPrecision ? -1 : kMaxPrecision - b_narrow_digits_;
    return;
  }
  if (op == Operator::kDivide) {
    a_shift_ = result.scale - a.scale + b.scale;
  } else {
    const int scale = std::max(a.scale, b.scale);
    a_shift_ = scale - a.scale;
    b_shift_ = scale - b.scale;
    dropped_ = scale - result.scale;
  }
  a_narrow_digits_ = kMaxPrecision - 1 - a_shift_;
  b_narrow_digits_ = kMaxPrecision - 1 - b_shift_;
}

template <typename Number>
Number DecimalOperation::Compute(Number a, Number b) const {
  if (a_shift_ > 0) a = Shifted(a, a_shift_);
  if (b_shift_ > 0) b = Shifted(b, b_shift_);
  Number exact;
  switch (op_) {
    case Operator::kAdd:
      exact = a + b;
      break;
    case Operator::kSubtract:
      exact = a + -b;
      break;
    case Operator::kMultiply:
      exact = a * b;
      break;
    case Operator::kDivide:
      return DivideHalfUp(a, b);
    case Operator::kRemainder:
      exact = Remainder(a, b);
      break;
    case Operator::kPositiveRemainder:
      exact = Remainder<Number>(Remainder(a, b) + b, b);
      break;
  }
  return dropped_ == 0 ? exact : DivideHalfUp(exact, Shifted(Number(1), dropped_));
}

std::optional<Int128> DecimalOperation::operator()(Int128 a, Int128 b) const {
  if (b == 0 && op_ >= Operator::kDivide) return std::nullopt;
  if (a_narrow_digits_ >= 0 && b_narrow_digits_ >= 0 && FitsPrecision(a, a_narrow_digits_) &&
      FitsPrecision(b, b_narrow_digits_)) [[likely]] {
    const Int128 result = Compute(a, b);
    return FitsPrecision(result, precision_) ? std::optional(result) : std::nullopt;
  }
  // A dividend that outgrows even this would give a quotient of more than 38 digits.
  const int room = Wide::kMaxPrecision - a_shift_;
  if (room < kMaxPrecision && !FitsPrecision(a, room)) return std::nullopt;
  const Wide result = Compute(ToWide(a), ToWide(b));
  return result.FitsInPrecision(precision_) ? std::optional(ToNarrow(result)) : std::nullopt;
}

std::optional<int64_t> ClearlyNearest(double value, int64_t places) {
  if (places < 0 || places > std::numeric_limits<double>::digits10) return std::nullopt;
  const double scaled = value * static_cast<double>(static_cast<int64_t>(kPowersOfTen[places]));
  if (!(std::abs(scaled) < 1e12)) return std::nullopt;
  const int64_t nearest = std::llrint(scaled);
  return std::abs(scaled - static_cast<double>(nearest)) < 0.499 ? std::optional(nearest)
                                                                 : std::nullopt;
}

DecimalKey OrderedKey(Int128 value, int shift) {
  DecimalKey key;
  Shifted(ToWide(value), shift).ToBytes(reinterpret_cast<uint8_t*>(key.data()));
  std::ranges::reverse(key);
  key[0] = static_cast<char>(key[0] ^ 0x80);  // Negative values first.
  return key;
}

}  // namespace ladle::hive

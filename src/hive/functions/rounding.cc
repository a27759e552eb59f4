#include "hive/functions/rounding.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "hive/functions/cast_kernels.h"
#include "hive/functions/decimal_math.h"
#include "hive/functions/literals.h"
#include "hive/functions/signature.h"
#include "hive/functions/types.h"
#include "query/sql_text.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

// No number has digits further than this from its point.
int64_t Bounded(int64_t places) { return std::clamp<int64_t>(places, -400, 400); }

// Drops the last `digits` digits, which may be more than there are.
Int128 DropDigits(Int128 value, int64_t digits, Rounding rounding) {
  return digits > kMaxPrecision ? 0 : DivideRounded(value, kPowersOfTen[digits], rounding);
}

// From the digits that it prints, so that 1.005 is a tie.
double RoundPrinted(double value, int64_t places, Rounding rounding) {
  char room[kPrintRoom];
  const std::string_view text(
      room, std::to_chars(room, room + sizeof(room), value, std::chars_format::scientific).ptr);
  const size_t e = text.find('e');
  constexpr int kFractionDigits = 17;
  const int64_t dropped = kFractionDigits - *ParseInteger(text.substr(e + 1)) - places;
  if (dropped <= 0) return value;
  const Int128 digits = ParseDecimal(text.substr(0, e), kFractionDigits).value;
  const auto kept = static_cast<int64_t>(DropDigits(digits, dropped, rounding));
  return *ParseFloating<double>(
      std::string_view(room, fmt::format_to(room, "{}e{}", kept, -places)));
}

// To cut a number is to round the one that is half a unit nearer to zero.
double Centred(double value, int64_t places, Rounding rounding) {
  if (rounding != Rounding::kTowardsZero || places < 0 || places > kMaxPrecision) return value;
  return value - std::copysign(0.5, value) / static_cast<double>(kPowersOfTen[places]);
}

double RoundDouble(double value, int64_t places, Rounding rounding) {
  if (!std::isfinite(value)) return value;
  if (const auto nearest = ClearlyNearest(Centred(value, places, rounding), places)) {
    return static_cast<double>(*nearest) /
           static_cast<double>(static_cast<int64_t>(kPowersOfTen[places]));
  }
  return RoundPrinted(value, places, rounding);
}

Expression RoundDecimal(Call& call, int64_t places, Rounding rounding) {
  const Type from = call[0].type;
  const int scale = static_cast<int>(std::clamp<int64_t>(places, 0, kMaxPrecision));
  const bool may_carry = places < from.scale || rounding >= Rounding::kFloor;
  const int precision = WholeDigits(from) + (may_carry ? 1 : 0) + scale;
  const Type to = Type::Decimal(std::clamp(precision, 1, kMaxPrecision), scale);
  // DuckDB's own agree with Hive's here, and are twice as fast.
  if (places >= 0 && places < from.scale && from.precision < kMaxPrecision) {
    const auto native = [&](const std::string& pattern) {
      return Compose(to, fmt::format("CAST({} AS {})", pattern, query::SqlType(to)), {call[0]});
    };
    if (rounding == Rounding::kHalfUp) return native(fmt::format("round({{}}, {})", places));
    if (rounding >= Rounding::kFloor) return native(fmt::format("{}({{}})", call.name));
  }
  const int64_t dropped = std::max<int64_t>(from.scale - places, 0);
  const int64_t added = std::min<int64_t>(scale - from.scale + dropped, kMaxPrecision);
  call.arguments.resize(1);
  return call.Compute(
      to, RowByRow([=, room = to.precision - added](Int128 value) -> std::optional<Int128> {
        value = DropDigits(value, dropped, rounding);
        if (!FitsPrecision(value, static_cast<int>(std::max<int64_t>(room, 0)))) return {};
        return value * kPowersOfTen[added];
      }),
      {.variant = fmt::to_string(places)});
}

Expression RoundInteger(Call& call, Rounding rounding) {
  const Type type = call[0].type;
  const int bits = BitsOf(type.kind);
  call[0] = NativeCast(call[0], Type::Of(Kind::kInt64));
  const Kernel kernel = RowByRow([=](int64_t value, int64_t places) -> Result<int64_t> {
    if (places >= 0) return value;
    const int64_t dropped = std::min<int64_t>(-Bounded(places), kMaxPrecision);
    const Int128 rounded = DropDigits(value, dropped, rounding) * kPowersOfTen[dropped];
    if (rounded >> (bits - 1) == rounded >> 127) return static_cast<int64_t>(rounded);
    return Error("integer overflow in round({}, {}); cast it to a wider type", value, places);
  });
  return NativeCast(
      call.Compute(Kind::kInt64, kernel, {.variant = ToString(type), .has_effects = true}), type);
}

template <Rounding kRounding>
Result<Expression> Round(Call& call) {
  const Type type = call[0].type;
  if (type.kind == Kind::kNull || (IsInteger(type.kind) && call.size() == 1)) return call[0];
  call.Default(1, BigintLiteral(0));
  if (IsInteger(type.kind)) return RoundInteger(call, kRounding);
  if (type.kind == Kind::kDecimal) {
    ARROW_ASSIGN_OR_RAISE(const std::string places, call.Constant(1));
    return RoundDecimal(call, Bounded(*ParseInteger(places)), kRounding);
  }
  call[0] = NativeCast(call[0], Type::Of(Kind::kDouble));
  return call.functions.Cast(call.Compute(Kind::kDouble, RowByRow([](double value, int64_t places) {
                                            return RoundDouble(value, Bounded(places), kRounding);
                                          })),
                             type);
}

template <Rounding kRounding>
Result<Expression> ToWhole(Call& call) {
  if (call[0].type.kind == Kind::kDecimal) return RoundDecimal(call, 0, kRounding);
  // Hive takes an integer through a double, and so loses digits.
  if (!IsFloating(call[0].type.kind)) return NativeCast(call[0], Type::Of(Kind::kInt64));
  call[0] = NativeCast(call[0], Type::Of(Kind::kDouble));
  return call.Compute(
      Kind::kInt64, RowByRow([](double value) {
        return ClampToBigint(kRounding == Rounding::kFloor ? std::floor(value) : std::ceil(value));
      }));
}

}  // namespace

Result<Expression> TruncateNumber(Call& call) {
  if (call.size() > 1) ARROW_RETURN_NOT_OK(Fit(call, 1, Takes::kBigint));
  ARROW_ASSIGN_OR_RAISE(Expression cut, Round<Rounding::kTowardsZero>(call));
  if (cut.type.kind != Kind::kDecimal) return cut;
  return call.functions.Cast(cut, Type::Decimal(kMaxPrecision, 18));
}

Signatures RoundingSignatures() {
  using enum Takes;
  return {
      {"round",
       {kNumber, Optional(kBigint)},
       Round<Rounding::kHalfUp>,
       "round(x[, places])",
       "Rounds half up. A double rounds from the digits that it prints"},
      {"bround",
       {kNumber, Optional(kBigint)},
       Round<Rounding::kHalfEven>,
       "bround(x[, places])",
       "Rounds half to even"},
      {"floor",
       {kNumber},
       ToWhole<Rounding::kFloor>,
       "floor(x)",
       "Rounds down, to a bigint; a decimal stays one"},
      {"ceil ceiling",
       {kNumber},
       ToWhole<Rounding::kCeiling>,
       "ceil(x)",
       "Rounds up, to a bigint; a decimal stays one"},
  };
}

}  // namespace ladle::hive

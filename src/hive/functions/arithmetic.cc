#include <algorithm>
#include <cmath>

#include "hive/functions/decimal_math.h"
#include "hive/functions/intervals.h"
#include "hive/functions/literals.h"
#include "hive/functions/signature.h"
#include "hive/functions/types.h"

namespace ladle::hive {
namespace {

// An integer or a decimal as a decimal. A constant counts by its value, not by its type.
Result<Expression> DecimalOperand(Functions& functions, const Expression& value) {
  ARROW_ASSIGN_OR_RAISE(const Expression narrowed, functions.Narrowed(value));
  return NativeCast(narrowed, AsDecimal(narrowed.type));
}

Result<Expression> DecimalArithmetic(Call& call, Operator op) {
  for (Expression& operand : call.arguments) {
    ARROW_ASSIGN_OR_RAISE(operand, DecimalOperand(call.functions, operand));
  }
  const Type type = DecimalResultType(op, call[0].type, call[1].type);
  // DuckDB's is exact too, and as fast, while it stays within 64 bits.
  if (op < Operator::kDivide && type.precision <= query::kInt64Digits) {
    return Derived(type,
                   fmt::format("CAST({} {} {} AS DECIMAL({},{}))", call[0].sql, call.name,
                               call[1].sql, type.precision, type.scale),
                   call.arguments);
  }
  return call.Compute(type, RowByRow(DecimalOperation(op, call[0].type, call[1].type, type)));
}

template <typename T>
T Remainder(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return b == -1 ? 0 : a % b;  // The processor traps on the smallest value by -1.
  } else {
    return std::fmod(a, b);
  }
}

// DuckDB would give infinity or NaN for a division by zero.
template <typename T>
Kernel Division(Operator op) {
  return RowByRow([op](T a, T b) -> std::optional<T> {
    if (b == 0) return std::nullopt;
    if (op == Operator::kDivide) return a / b;
    const T left = Remainder(a, b);
    if (op == Operator::kRemainder) return left;
    if constexpr (std::is_integral_v<T>) {
      return left != 0 && (left < 0) != (b < 0) ? left + b : left;
    } else {
      return Remainder(left + b, b);
    }
  });
}

Result<Expression> Infix(Call& call, const Type& type) {
  return Derived(type, fmt::format("({} {} {})", call[0].sql, call.name, call[1].sql),
                 call.arguments);
}

Result<Expression> Arithmetic(Call& call, Operator op) {
  Type type = *CommonType(call[0].type, call[1].type);
  const bool has_null = call[0].type.kind == Kind::kNull || call[1].type.kind == Kind::kNull;
  if (type.kind == Kind::kDecimal && !has_null) return DecimalArithmetic(call, op);
  if (type.kind == Kind::kDecimal || op == Operator::kDivide) type = Type::Of(Kind::kDouble);

  // A literal has no sign, so DuckDB's own % is safe with any but 0.
  const bool is_native =
      op < Operator::kDivide ||
      (op == Operator::kRemainder && IsInteger(type.kind) && call[1].constant.value_or("0") != "0");
  const bool is_integer_division = !is_native && IsInteger(type.kind);
  const Type computed = is_integer_division ? Type::Of(Kind::kInt64) : type;
  for (Expression& operand : call.arguments) {
    ARROW_ASSIGN_OR_RAISE(operand, call.functions.Cast(operand, computed));
  }
  if (is_native) return Infix(call, type);
  if (is_integer_division) return NativeCast(call.Compute(computed, Division<int64_t>(op)), type);
  return call.Compute(type, type.kind == Kind::kFloat ? Division<float>(op) : Division<double>(op));
}

template <Operator kOperator>
Result<Expression> Binary(Call& call) {
  return Arithmetic(call, kOperator);
}

// + and -, of one operand or two.
template <Operator kOperator>
Result<Expression> Signed(Call& call) {
  const auto is_time = [](const Expression& value) { return IsTemporal(value.type.kind); };
  if (call.size() == 2 && std::ranges::any_of(call.arguments, is_time)) return TimeArithmetic(call);
  for (size_t i = 0; i < call.size() && call[i].type.kind != Kind::kTime; ++i) {
    ARROW_RETURN_NOT_OK(Fit(call, i, Takes::kNumber));
  }
  if (call.size() == 2) return Arithmetic(call, kOperator);
  return kOperator == Operator::kAdd ? call[0] : Compose(call[0].type, "(-{})", {call[0]});
}

Result<Expression> Div(Call& call) {
  return call.Compute(Kind::kInt64, RowByRow([](int64_t a, int64_t b) -> Result<int64_t> {
                        if (b == 0) return Error("division by zero in {} div 0", a);
                        if (a == INT64_MIN && b == -1) {
                          return Error("integer overflow in {} div -1", a);
                        }
                        return a / b;
                      }),
                      {.has_effects = true});
}

Result<Expression> Bitwise(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Type type, Unify(call.functions, Every(call.arguments), "operands"));
  return call.name == "^" ? call.Native(type, "xor") : Infix(call, type);
}

Result<Expression> Complement(Call& call) { return Compose(call[0].type, "(~{})", {call[0]}); }

}  // namespace

Result<Expression> Functions::Narrowed(const Expression& value) {
  if (!value.is_constant) return value;
  ARROW_ASSIGN_OR_RAISE(const auto text, ConstantOf(value));
  return text ? NumberLiteral(*text + "BD") : value;
}

Signatures ArithmeticSignatures() {
  using enum Takes;
  return {
      {"+",
       {kPrimitive, Optional(kPrimitive)},
       Signed<Operator::kAdd>,
       "a + b",
       "The sum, also of a date or a timestamp and an interval. Integer overflow is an error, and "
       "decimal overflow is NULL"},
      {"-",
       {kPrimitive, Optional(kPrimitive)},
       Signed<Operator::kSubtract>,
       "a - b",
       "The difference; also `-a`. Between dates or timestamps, an interval"},
      {"positive", {kPrimitive}, Signed<Operator::kAdd>, "positive(x)", "`x` itself"},
      {"negative",
       {kPrimitive},
       Signed<Operator::kSubtract>,
       "negative(x)",
       "`x` with the other sign"},
      {"*", {kNumber, kNumber}, Binary<Operator::kMultiply>, "a * b", "The product"},
      {"/",
       {kNumber, kNumber},
       Binary<Operator::kDivide>,
       "a / b",
       "A double, even of two integers; a decimal if one side is. NULL for a division by zero"},
      {"% mod",
       {kNumber, kNumber},
       Binary<Operator::kRemainder>,
       "a % b",
       "The remainder, with the sign of `a`. NULL for a division by zero"},
      {"pmod",
       {kNumber, kNumber},
       Binary<Operator::kPositiveRemainder>,
       "pmod(a, b)",
       "The remainder, with the sign of `b`. NULL for a division by zero"},
      {"div",
       {kBigint, kBigint},
       Div,
       "a div b",
       "The quotient of two integers, as a bigint. Division by zero is an error"},
      {"&", {kInteger, kInteger}, Bitwise, "a & b", "Bitwise and"},
      {"|", {kInteger, kInteger}, Bitwise, "a | b", "Bitwise or"},
      {"^", {kInteger, kInteger}, Bitwise, "a ^ b", "Bitwise exclusive or"},
      {"~", {kInteger}, Complement, "~ a", "Bitwise not"},
  };
}

}  // namespace ladle::hive

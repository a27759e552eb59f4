#include <algorithm>
#include <cmath>

#include "base/characters.h"
#include "base/strings.h"
#include "hive/functions/decimal_math.h"
#include "hive/functions/literals.h"
#include "hive/functions/signature.h"
#include "hive/functions/types.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using Values = std::vector<Expression>;

// DuckDB looks up a list of this many constants, and compares with the items of any other.
constexpr size_t kLeastLookedUpItems = 5;

Type Boolean() { return Type::Of(Kind::kBoolean); }

bool Has(const Values& values, Kind kind) {
  return std::ranges::any_of(values, [&](const Expression& e) { return e.type.kind == kind; });
}

// Whether all are of kinds that `test` passes, or bare NULLs.
template <typename Test>
bool All(const Values& values, Test test) {
  return std::ranges::all_of(
      values, [&](const Expression& e) { return e.type.kind == Kind::kNull || test(e.type.kind); });
}

Result<Values> CastAll(Functions& functions, Values values, const Type& type) {
  for (Expression& value : values) {
    ARROW_ASSIGN_OR_RAISE(value, functions.Cast(value, type));
  }
  return values;
}

// A decimal(38,18) that compares with every bigint just as the string's number does.
std::optional<Int128> BigintRival(std::string_view text) {
  constexpr int kScale = 18;
  constexpr Int128 kLargest = kPowersOfTen[kMaxPrecision] - 1;
  if (const auto whole = ParseInteger(text)) return *whole * kPowersOfTen[kScale];
  const auto rough = ParseFloating<double>(text);
  if (!rough) return std::nullopt;
  if (!(std::abs(*rough) < 1e19)) return *rough < 0 ? -kLargest : kLargest;
  text = Trim(text);
  text = text.substr(0, text.find_last_not_of("dDfF") + 1);
  const Scaled exact = ParseDecimal(text, kScale);
  if (exact.outcome != Scaled::kRounded || exact.value % kPowersOfTen[kScale] != 0) {
    return exact.ok() ? std::optional(exact.value) : std::nullopt;
  }
  // It has been rounded to a whole number that it is not: from below if that took a carry, which
  // is just if its first decimal is a nine.
  const std::string plain = ToPlainNumber(text).value_or("");
  const bool grew = plain.find(".9") != std::string::npos;
  return exact.value + (grew == text.starts_with('-') ? 1 : -1);
}

// Hive would compare them as doubles, to which neighbouring ids are equal.
Result<Values> IntegersWithStrings(Functions& functions, Values values) {
  const auto is_integer = [](const Expression& value) {
    return value.type.kind != Kind::kString || (value.constant && ParseInteger(*value.constant));
  };
  if (std::ranges::all_of(values, is_integer)) {
    for (Expression& value : values) {
      if (value.type.kind == Kind::kString) value = BigintLiteral(*ParseInteger(*value.constant));
    }
    return CastAll(functions, std::move(values), Type::Of(Kind::kInt64));
  }
  if (!Has(values, Kind::kInt64)) {
    return CastAll(functions, std::move(values), Type::Of(Kind::kDouble));
  }
  const Type type = Type::Decimal(kMaxPrecision, 18);
  for (Expression& value : values) {
    value = value.type.kind == Kind::kString
                ? Apply(functions, "bigint_rival", {&value, 1}, type, RowByRow<BigintRival>())
                : NativeCast(value, type);
  }
  return values;
}

// Integers and decimals. If no decimal type holds them all, they become bytes of the same order.
Result<Values> ExactNumbers(Functions& functions, Values values) {
  int whole = 0;
  int scale = 0;
  for (const Expression& value : values) {
    whole = std::max(whole, WholeDigits(AsDecimal(value.type)));
    scale = std::max(scale, value.type.scale);
  }
  if (whole + scale <= kMaxPrecision) {
    return CastAll(functions, std::move(values), Type::Decimal(whole + scale, scale));
  }
  for (Expression& value : values) {
    value = NativeCast(
        value, value.type.kind == Kind::kNull ? Type::Decimal(1, 0) : AsDecimal(value.type));
    const int shift = scale - value.type.scale;
    value = Apply(functions, "ordered_key", {&value, 1}, Type::Of(Kind::kBinary),
                  RowByRow([shift, key = DecimalKey()](Int128 number) mutable {
                    key = OrderedKey(number, shift);
                    return std::string_view(key.data(), key.size());
                  }),
                  {.variant = fmt::to_string(shift)});
  }
  return values;
}

bool IsStringLiteral(const Expression& value) {
  return value.type.kind == Kind::kString && value.constant;
}

// Beside a decimal, a string literal keeps all its digits.
void ReadLiteralsAsDecimals(Values& values) {
  for (Expression& value : values) {
    if (IsStringLiteral(value)) value = NumberLiteral(*value.constant + "BD").ValueOr(value);
  }
}

Expression Infix(const Expression& a, std::string_view sql_operator, const Expression& b) {
  return Compose(Boolean(), fmt::format("({{}} {} {{}})", sql_operator), {a, b});
}

Result<Expression> Compare(Call& call) {
  // Beside a char, a string literal is one too.
  for (const size_t side : {0, 1}) {
    if (!IsStringLiteral(call[side]) || !call[1 - side].type.padded) continue;
    call[side] = StringLiteral(std::string(WithoutTrailingSpaces(*call[side].constant)));
  }
  ARROW_ASSIGN_OR_RAISE(const Values values, call.functions.Comparable(call.arguments));
  return Infix(values[0], call.name == "<=>" ? "IS NOT DISTINCT FROM" : call.name, values[1]);
}

// Hive reads a constant in the type of the number that it is to equal. If that cannot be done they
// differ, even where the number is NULL.
Result<Expression> Equal(Call& call) {
  for (const size_t side : {0, 1}) {
    const Expression& number = call[side];
    Expression& constant = call[1 - side];
    const Kind kind = number.type.kind;
    if (number.is_constant || !constant.constant || !(IsInteger(kind) || IsFloating(kind)))
      continue;
    const bool is_string = constant.type.kind == Kind::kString;
    const std::string_view text = *constant.constant;
    if (is_string && (!ParseFloating<double>(text) || (IsInteger(kind) && Trim(text) != text))) {
      return Compose(Boolean(), "({} IS NULL AND FALSE)", {number});
    }
    if (kind == Kind::kFloat && (is_string || constant.type.kind == Kind::kDouble)) {
      ARROW_ASSIGN_OR_RAISE(constant, call.functions.Cast(constant, number.type));
    }
  }
  return Compare(call);
}

Result<Expression> In(Call& call) {
  // One string among the items makes strings of them all.
  if (call[0].type.kind == Kind::kString &&
      Has({call.arguments.begin() + 1, call.arguments.end()}, Kind::kString)) {
    for (Expression& item : call.arguments) {
      if (!IsNumber(item.type.kind)) continue;
      ARROW_ASSIGN_OR_RAISE(item, call.functions.Cast(item, Type::Of(Kind::kString)));
    }
  }
  ARROW_ASSIGN_OR_RAISE(Values values, call.functions.Comparable(call.arguments));
  const std::span<const Expression> items = std::span(values).subspan(1);
  if (items.size() >= kLeastLookedUpItems && std::ranges::all_of(items, &Expression::is_constant)) {
    return Derived(Boolean(), fmt::format("({} IN ({}))", values[0].sql, JoinSql(items)), values);
  }
  return Once(values[0], [&](const Expression& value) {
    Values tests;
    for (const Expression& item : items) tests.push_back(Infix(value, "=", item));
    return Derived(Boolean(), "(" + JoinSql(tests, " OR ") + ")", tests);
  });
}

Result<Expression> Between(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Values values, call.functions.Comparable(call.arguments));
  return Once(values[0], [&](const Expression& value) {
    return Infix(Infix(value, ">=", values[1]), "AND", Infix(value, "<=", values[2]));
  });
}

Result<Expression> Logical(Call& call) {
  return Derived(Boolean(), "(" + JoinSql(call.arguments, fmt::format(" {} ", call.name)) + ")",
                 call.arguments);
}

Result<Expression> Not(Call& call) { return Compose(Boolean(), "(NOT {})", {call[0]}); }

// The name spells the test: isnottrue is IS NOT TRUE.
Result<Expression> Is(Call& call) {
  const bool negated = call.name.starts_with("isnot");
  const std::string_view what = call.name.substr(negated ? 5 : 2);
  return Compose(Boolean(), fmt::format("({{}} IS {}{})", negated ? "NOT " : "", what), {call[0]});
}

template <typename T>
bool Less(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return !std::isnan(a) && !(a >= b);  // NaN is the greatest.
  } else {
    return a < b;
  }
}

// DuckDB's own skip NULLs. The first `count` inputs are the values, and the last `count` are what
// they were converted from. As in Hive, text that did not convert is passed over
// before the first value, and gives NULL after it: so greatest('', 0) is 0.
template <typename T>
Kernel ExtremeKernel(bool greatest, size_t count) {
  return [greatest, count](Inputs inputs, Output& output, size_t rows) {
    for (size_t row = 0; row < rows; ++row) {
      const auto is_null = [row](const Input& input) { return input.IsNull(row); };
      std::optional<T> best;
      for (const Input& input : inputs.first(count)) {
        if (!is_null(input)) {
          const T value = input.Get<T>(row);
          if (!best || (greatest ? Less(*best, value) : Less(value, *best))) best = value;
        } else if (best) {
          best.reset();
          break;
        }
      }
      if (!best || std::ranges::any_of(inputs.last(count), is_null)) {
        output.SetNull(row);
      } else {
        output.Set(row, *best);
      }
    }
    return Status::OK();
  };
}

Result<Expression> Extreme(Call& call) {
  Values& values = call.arguments;
  const Values given = values;
  if (All(values, [](Kind kind) { return IsNumber(kind) || kind == Kind::kString; }) &&
      Has(values, Kind::kString) && !All(values, HasBytes)) {
    ARROW_ASSIGN_OR_RAISE(values, CastAll(call.functions, values, Type::Of(Kind::kDouble)));
  } else if (Has(values, Kind::kDate) || Has(values, Kind::kTimestamp)) {
    ARROW_ASSIGN_OR_RAISE(values, call.functions.Comparable(values));
  }
  ARROW_ASSIGN_OR_RAISE(const Type type, Unify(call.functions, Every(values), "the arguments"));
  if (Has(given, Kind::kString) && type.kind != Kind::kString)
    values.insert(values.end(), given.begin(), given.end());
  const auto kernel = [&]<typename T>(T) {
    return ExtremeKernel<T>(call.name == "greatest", given.size());
  };
  return call.Compute(type, query::WithValueType(type.kind, kernel));
}

}  // namespace

Result<Values> Functions::Comparable(Values values) {
  const auto or_string = [](auto test) {
    return [=](Kind kind) { return kind == Kind::kString || test(kind); };
  };
  const auto is_exact = [](Kind kind) { return IsInteger(kind) || kind == Kind::kDecimal; };
  if (Has(values, Kind::kDecimal)) ReadLiteralsAsDecimals(values);
  const bool has_string = Has(values, Kind::kString);
  if (has_string && All(values, or_string([](Kind) { return false; }))) {
    return CastAll(*this, std::move(values), Type::Of(Kind::kString));
  }
  if (has_string && All(values, or_string(IsInteger))) {
    return IntegersWithStrings(*this, std::move(values));
  }
  if (has_string && All(values, or_string(IsTemporal))) {
    const Kind kind = Has(values, Kind::kTimestamp) ? Kind::kTimestamp : Kind::kDate;
    return CastAll(*this, std::move(values), Type::Of(kind));
  }
  if (Has(values, Kind::kDecimal) && All(values, is_exact)) {
    return ExactNumbers(*this, std::move(values));
  }
  const auto has_number = [](Kind kind) {
    return IsNumber(kind) || kind == Kind::kBoolean || kind == Kind::kTimestamp;
  };
  const bool is_mixed = !All(values, IsNumber) && !All(values, IsTemporal) &&
                        !All(values, [](Kind kind) { return kind == Kind::kBoolean; });
  if (is_mixed && All(values, or_string(has_number))) {
    return CastAll(*this, std::move(values), Type::Of(Kind::kDouble));
  }
  ARROW_RETURN_NOT_OK(Unify(*this, Every(values), "the compared values"));
  return values;
}

Signatures ComparisonSignatures() {
  using enum Takes;
  return {
      {"= ==", {kPrimitive, kPrimitive}, Equal, "a = b", "Equal"},
      {"<> !=", {kPrimitive, kPrimitive}, Compare, "a <> b", "Not equal"},
      {"<", {kPrimitive, kPrimitive}, Compare, "a < b", "Less"},
      {"<=", {kPrimitive, kPrimitive}, Compare, "a <= b", "Less or equal"},
      {">", {kPrimitive, kPrimitive}, Compare, "a > b", "Greater"},
      {">=", {kPrimitive, kPrimitive}, Compare, "a >= b", "Greater or equal"},
      {"<=>",
       {kPrimitive, kPrimitive},
       Compare,
       "a <=> b",
       "Equality under which NULL equals NULL. Also `IS NOT DISTINCT FROM`"},
      {"in",
       {kAny, kAny, Repeated(kAny)},
       In,
       "x in (a, ...)",
       "Whether `x` equals one of them. Also `NOT IN`"},
      {"between",
       {kPrimitive, kPrimitive, kPrimitive},
       Between,
       "x between a and b",
       "Whether `a <= x` and `x <= b`. Also `NOT BETWEEN`"},
      {"greatest",
       {kPrimitive, kPrimitive, Repeated(kPrimitive)},
       Extreme,
       "greatest(a, b, ...)",
       "The greatest argument; NULL if any is"},
      {"least",
       {kPrimitive, kPrimitive, Repeated(kPrimitive)},
       Extreme,
       "least(a, b, ...)",
       "The least argument; NULL if any is"},
      {"and",
       {kBoolean, kBoolean, Repeated(kBoolean)},
       Logical,
       "a and b",
       "Of booleans. False if either is, even beside NULL"},
      {"or",
       {kBoolean, kBoolean, Repeated(kBoolean)},
       Logical,
       "a or b",
       "Of booleans. True if either is, even beside NULL"},
      {"not !", {kBoolean}, Not, "not a", "The opposite of a boolean"},
      {"isnull", {kAny}, Is, "isnull(x)", "`x IS NULL`"},
      {"isnotnull", {kAny}, Is, "isnotnull(x)", "`x IS NOT NULL`"},
      {"istrue", {kBoolean}, Is, "istrue(x)", "`x IS TRUE`"},
      {"isnottrue", {kBoolean}, Is, "isnottrue(x)", "`x IS NOT TRUE`"},
      {"isfalse", {kBoolean}, Is, "isfalse(x)", "`x IS FALSE`"},
      {"isnotfalse", {kBoolean}, Is, "isnotfalse(x)", "`x IS NOT FALSE`"},
  };
}

}  // namespace ladle::hive

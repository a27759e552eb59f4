// The functions that hide a value, or a part of one.
#include <algorithm>
#include <array>

#include <unicode/uchar.h>

#include "base/strings.h"
#include "hive/functions/code_points.h"
#include "hive/functions/literals.h"
#include "hive/functions/signature.h"
#include "hive/functions/types.h"
#include "hive/syntax/parser.h"
#include "values/datetime.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;

constexpr int32_t kKeep = -1;

// The arguments after the value, in their order.
enum Option : uint8_t { kCount, kUpper, kLower, kDigit, kOther, kNumeral, kDay, kMonth, kYear };

class Mask {
 public:
  static Result<Mask> For(const Call& call) {
    Mask mask;
    mask.from_end_ = call.name.ends_with("last_n");
    mask.shows_ = call.name.starts_with("mask_show");
    size_t option = kCount;
    if (call.name == "mask") mask.options_[option++] = INT32_MAX;
    if (option + call.size() - 1 > mask.options_.size())
      return Error("{} has too many arguments", call.name);
    for (size_t i = 1; i < call.size(); ++i, ++option) {
      if (call.arguments[i].type.kind == Kind::kNull) continue;
      ARROW_ASSIGN_OR_RAISE(const std::string text, call.Constant(i));
      const bool is_character = option >= kUpper && option <= kOther;
      if (is_character && call.arguments[i].type.kind == Kind::kString) {
        if (!text.empty()) mask.options_[option] = CodePointOf(text);
      } else if (const auto number = ParseInteger(text)) {
        mask.Set(option, *number);
      } else {
        return call.WrongType(i, is_character ? "a character" : "an integer");
      }
    }
    return mask;
  }

  std::string Variant() const { return fmt::to_string(fmt::join(options_, " ")); }

  Text OfText(Text text, std::string& out) const {
    out.clear();
    const int64_t length = from_end_ ? static_cast<int64_t>(CountCharacters(text)) : 0;
    for (int64_t index = 0; !text.empty(); ++index) {
      const Text character = TakeCharacter(text);
      const int32_t shown = Hides(index, length) ? StandIn(CodePointOf(character)) : kKeep;
      shown == kKeep ? void(out += character) : AppendCodePoint(shown, out);
    }
    return out;
  }

  Int128 OfInteger(int64_t value) const {
    if (value == 0) return 0;
    char room[kPrintRoom];
    const Text digits(room + (value < 0 ? 1 : 0), PrintInteger(room, value));
    Int128 masked = 0;
    for (int64_t i = 0; i < std::ssize(digits); ++i) {
      masked = 10 * masked + (Hides(i, std::ssize(digits)) ? options_[kNumeral] : digits[i] - '0');
    }
    return value < 0 ? -masked : masked;
  }

  int32_t OfDate(int32_t days) const {
    CivilDate date = ToCivil(days);
    if (options_[kYear] != kKeep) date.year = std::max(options_[kYear], 1);
    if (options_[kMonth] != kKeep) date.month = options_[kMonth] + 1;
    if (options_[kDay] != kKeep) date.day = options_[kDay];
    return ToDays(date);
  }

 private:
  // As in Hive, a value out of its range leaves the default.
  void Set(size_t option, int64_t value) {
    constexpr std::array<int64_t, 9> kMost = {INT32_MAX, 0xD7FF, 0xD7FF, 0xD7FF, 0xD7FF,
                                              9,         31,     11,     9999};
    if (option == kCount) value = std::clamp<int64_t>(value, 0, INT32_MAX);
    const bool is_zero_day = option == kDay && value == 0;
    if (value >= (option == kNumeral ? 0 : kKeep) && value <= kMost[option] && !is_zero_day) {
      options_[option] = static_cast<int32_t>(value);
    }
  }

  bool Hides(int64_t index, int64_t length) const {
    return ((from_end_ ? length - 1 - index : index) < options_[kCount]) != shows_;
  }

  int32_t StandIn(int32_t code) const {
    switch (u_charType(code)) {
      case U_UPPERCASE_LETTER:
        return options_[kUpper];
      case U_LOWERCASE_LETTER:
        return options_[kLower];
      case U_DECIMAL_DIGIT_NUMBER:
        return options_[kDigit];
      default:
        return options_[kOther];
    }
  }

  bool from_end_ = false;
  bool shows_ = false;
  std::array<int32_t, 9> options_ = {4, 'X', 'x', 'n', kKeep, 1, 1, 0, 0};
};

// Hive masks a char with its padding, and forgets the length of a char or a varchar.
Result<Type> WidenString(Call& call) {
  constexpr int kMaxCharLength = 255;
  const Type from = call[0].type;
  if (from.padded) {
    ARROW_ASSIGN_OR_RAISE(call[0], call.functions.Cast(call[0], Type::Of(Kind::kBinary)));
  }
  call.arguments.resize(1);
  if (from.length == 0) return Type::Of(Kind::kString);
  return Type{.kind = Kind::kString, .length = from.padded ? kMaxCharLength : kMaxVarcharLength};
}

Expression Hidden(const Expression& value) {
  const Type type =
      value.type.kind == Kind::kDecimal ? Type::Decimal(kMaxPrecision, 18) : value.type;
  return Derived(type, NullLiteral(type).sql, {&value, 1});
}

Result<Expression> Masked(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Mask mask, Mask::For(call));
  call.arguments.resize(1);
  const Type type = call[0].type;
  if (type.kind == Kind::kString) {
    ARROW_ASSIGN_OR_RAISE(const Type wide, WidenString(call));
    return call.Compute(wide, RowByRow([mask, out = std::string()](Text text) mutable {
                          return mask.OfText(text, out);
                        }),
                        {.variant = mask.Variant()});
  }
  if (type.kind == Kind::kDate) {
    return call.Compute(type, RowByRow([mask](int32_t days) { return mask.OfDate(days); }),
                        {.variant = mask.Variant()});
  }
  if (!IsInteger(type.kind)) return Hidden(call[0]);
  call[0] = NativeCast(call[0], Type::Of(Kind::kInt64));
  const auto of_integer = [mask, bits = BitsOf(type.kind)](int64_t value) -> Result<int64_t> {
    const Int128 masked = mask.OfInteger(value);
    if (masked >> (bits - 1) == masked >> 127) return static_cast<int64_t>(masked);
    return Error("integer overflow in a mask; cast its value to a wider type, or to string");
  };
  return NativeCast(call.Compute(Kind::kInt64, RowByRow(of_integer),
                                 {.variant = ToString(type) + mask.Variant(), .has_effects = true}),
                    type);
}

Result<Expression> MaskHash(Call& call) {
  if (call[0].type.kind != Kind::kString) return Hidden(call[0]);
  ARROW_ASSIGN_OR_RAISE(const Type wide, WidenString(call));
  ARROW_ASSIGN_OR_RAISE(const Expression digest,
                        call.functions.Call("sha2", {call[0], BigintLiteral(256)}));
  return NativeCast(digest, wide);
}

}  // namespace

Signatures MaskSignatures() {
  using enum Takes;
  const std::vector<Parameter> parameters = {kPrimitive, Repeated(kPrimitive)};
  return {
      {"mask", parameters, Masked,
       "mask(x[, upper, lower, digit, other, numeral, day, month, year])",
       "A string's capitals become `X`, its small letters `x` and its digits `n`; an integer's "
       "digits become 1, and a date 0001-01-01. Constants give other stand-ins, and -1 keeps what "
       "is there. Other types give NULL"},
      {"mask_first_n", parameters, Masked, "mask_first_n(x[, n, ...])",
       "Masks only the first `n` characters or digits, 4 by default"},
      {"mask_last_n", parameters, Masked, "mask_last_n(x[, n, ...])", "Masks only the last `n`"},
      {"mask_show_first_n", parameters, Masked, "mask_show_first_n(x[, n, ...])",
       "Masks all but the first `n`"},
      {"mask_show_last_n", parameters, Masked, "mask_show_last_n(x[, n, ...])",
       "Masks all but the last `n`"},
      {"mask_hash",
       {kPrimitive},
       MaskHash,
       "mask_hash(s)",
       "A string's SHA-256 digest. Other types give NULL"},
  };
}

}  // namespace ladle::hive

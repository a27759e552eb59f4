#include "hive/functions/cast_kernels.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/characters.h"
#include "base/strings.h"
#include "hive/functions/calendar.h"
#include "hive/functions/decimal_math.h"
#include "hive/functions/intervals.h"
#include "hive/functions/text_forms.h"
#include "hive/functions/types.h"
#include "values/datetime.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;
using MaybeInteger = std::optional<int64_t>;
using MaybeDecimal = std::optional<Int128>;

constexpr double kTwoToThe63 = 0x1p63;

template <typename T>
Text FloatingText(T value, char* room) {
  return {room, PrintFloating(room, value)};
}

Kernel AlwaysNull() {
  return [](Inputs, Output& output, size_t rows) {
    for (size_t row = 0; row < rows; ++row) output.SetNull(row);
    return Status::OK();
  };
}

std::optional<Kernel> ToInteger(const Type& from, Kind to, bool strict) {
  const int spare_bits = 64 - BitsOf(to);
  const auto wrap = [=](int64_t value) { return value << spare_bits >> spare_bits; };
  const auto check = [=](Int128 value) {
    const auto low = static_cast<int64_t>(value);
    return wrap(low) == value ? MaybeInteger(low) : std::nullopt;
  };
  const auto from_double = [=](double value) -> MaybeInteger {
    if (strict) {
      if (value >= -kTwoToThe63 && value < kTwoToThe63) return check(static_cast<int64_t>(value));
      return std::nullopt;
    }
    // Java goes through an int on the way to anything narrower.
    const int64_t whole = ClampToBigint(value);
    return spare_bits == 0 ? whole : wrap(std::clamp<int64_t>(whole, INT32_MIN, INT32_MAX));
  };
  switch (from.kind) {
    case Kind::kInt64:
      return RowByRow([=](int64_t value) { return strict ? check(value) : wrap(value); });
    case Kind::kFloat:
      return RowByRow([=](float value) { return from_double(value); });
    case Kind::kDouble:
      return RowByRow(from_double);
    case Kind::kDecimal:
      return RowByRow([=, unit = kPowersOfTen[from.scale]](Int128 value) {
        return check(Quotient(value, unit));
      });
    case Kind::kString:
      return RowByRow([=](Text text) {
        const MaybeInteger value = ReadInteger(text);
        return value ? check(*value) : std::nullopt;
      });
    case Kind::kTimestamp:
      return RowByRow([=](int64_t micros) { return check(FloorDivide(micros, kMicrosPerSecond)); });
    case Kind::kDate:
      return AlwaysNull();
    default:
      return std::nullopt;
  }
}

// The nearest one. A single division gives it if both operands are exact.
template <typename T>
T DecimalToFloating(Int128 value, int scale) {
  constexpr int kExactDigits = std::numeric_limits<T>::digits10;
  if (scale <= kExactDigits && FitsPrecision(value, kExactDigits)) {
    return static_cast<T>(static_cast<int64_t>(value)) /
           static_cast<T>(static_cast<int64_t>(kPowersOfTen[scale]));
  }
  char room[kPrintRoom];
  return *ParseFloating<T>(Text(room, PrintDecimal(room, value, scale)));
}

template <typename T>
std::optional<Kernel> ToFloating(const Type& from, bool strict) {
  switch (from.kind) {
    case Kind::kDouble:
      return RowByRow([=](double value) {
        const auto narrow = static_cast<T>(value);
        return strict && std::isinf(narrow) && !std::isinf(value) ? std::nullopt
                                                                  : std::optional(narrow);
      });
    case Kind::kDecimal:
      return RowByRow(
          [scale = from.scale](Int128 value) { return DecimalToFloating<T>(value, scale); });
    case Kind::kString:
      return RowByRow([=](Text text) {
        const std::optional<T> value = ParseFloating<T>(text);
        const bool overflows = value && std::isinf(*value) && text.find("Infinity") == Text::npos;
        return strict && overflows ? std::nullopt : value;
      });
    case Kind::kTimestamp:
      return RowByRow(
          [](int64_t micros) { return DecimalToFloating<T>(micros, kMaxFractionDigits); });
    case Kind::kDate:
      return AlwaysNull();
    default:
      return std::nullopt;
  }
}

// Floating-point numbers round from the digits that they print, so 1.005 gives 1.01.
template <typename Finish>
std::optional<Kernel> ToScaled(const Type& from, int scale, Finish finish) {
  const auto from_floating = [=](auto value) {
    char room[kPrintRoom];
    return finish(ParseDecimal(FloatingText(value, room), scale));
  };
  switch (from.kind) {
    case Kind::kFloat:
      return RowByRow([=](float value) { return from_floating(value); });
    case Kind::kDouble:
      return RowByRow([=](double value) {
        const auto nearest = ClearlyNearest(value, scale);
        return nearest ? finish({.value = *nearest}) : from_floating(value);
      });
    case Kind::kDecimal:
      if (from.scale > scale) {
        return RowByRow([=, unit = kPowersOfTen[from.scale - scale]](Int128 value) {
          return finish({.value = DivideRounded(value, unit, Rounding::kHalfUp)});
        });
      }
      return RowByRow([=, from_scale = from.scale](Int128 value) {
        return finish(Rescale(value, from_scale, scale));
      });
    default:
      return std::nullopt;
  }
}

std::optional<Kernel> ToDecimal(const Type& from, const Type& to) {
  const int scale = to.scale;
  const auto fit = [precision = to.precision](Scaled number) {
    return number.ok() && FitsPrecision(number.value, precision) ? MaybeDecimal(number.value)
                                                                 : std::nullopt;
  };
  switch (from.kind) {
    case Kind::kInt64:
      return RowByRow([=](int64_t value) { return fit(Rescale(value, 0, scale)); });
    case Kind::kString:
      return RowByRow([=](Text text) { return fit(ParseDecimal(Trim(text), scale)); });
    case Kind::kTimestamp:
      return RowByRow(
          [=](int64_t micros) { return fit(Rescale(micros, kMaxFractionDigits, scale)); });
    default:
      return ToScaled(from, scale, fit);
  }
}

std::optional<Kernel> ToTimestamp(const Type& from) {
  const auto fit = [](Scaled micros) {
    constexpr int64_t kFurthest = kFurthestDay * kMicrosPerDay;
    const bool fits = micros.ok() && micros.value >= -kFurthest && micros.value <= kFurthest;
    return fits ? MaybeInteger(static_cast<int64_t>(micros.value)) : std::nullopt;
  };
  switch (from.kind) {
    // To Hive an integer is milliseconds, and any other number is seconds.
    case Kind::kInt64:
      return RowByRow([=](int64_t millis) { return fit(Rescale(millis, 3, kMaxFractionDigits)); });
    case Kind::kString:
      return RowByRow<ReadTimestamp>();
    case Kind::kDate:
      return RowByRow([=](int32_t days) { return fit({.value = Int128{days} * kMicrosPerDay}); });
    default:
      return ToScaled(from, kMaxFractionDigits, fit);
  }
}

std::optional<Kernel> ToDate(const Type& from) {
  switch (from.kind) {
    case Kind::kString:
      return RowByRow<ReadDate>();
    case Kind::kTimestamp:
      return RowByRow<DayOf>();
    default:
      return std::nullopt;
  }
}

std::optional<Kernel> ToBoolean(const Type& from) {
  static constexpr std::array<Text, 5> kFalse = {"false", "0", "no", "off", ""};
  switch (from.kind) {
    case Kind::kString:
      return RowByRow([](Text text) {
        return std::ranges::none_of(kFalse, [&](Text no) { return EqualsIgnoringCase(text, no); });
      });
    case Kind::kTimestamp:
    case Kind::kInt64:
      return RowByRow([](int64_t value) { return value != 0; });
    case Kind::kFloat:
      return RowByRow([](float value) { return value != 0; });
    case Kind::kDouble:
      return RowByRow([](double value) { return value != 0; });
    case Kind::kDecimal:
      return RowByRow([](Int128 value) { return value != 0; });
    case Kind::kDate:
      return AlwaysNull();
    default:
      return std::nullopt;
  }
}

Kernel ToText(const Type& from) {
  return [text_of = TextFunctionFor(from.kind)](Inputs inputs, Output& output, size_t rows) {
    char room[kPrintRoom];
    for (size_t row = 0; row < rows; ++row) {
      inputs[0].IsNull(row) ? output.SetNull(row) : output.Set(row, text_of(inputs[0], row, room));
    }
    return Status::OK();
  };
}

// Only here does a char(n) show its padding.
Kernel ToBytes(const Type& from) {
  if (!from.padded) return ToText(from);
  return RowByRow(
      [length = static_cast<size_t>(from.length), out = std::string()](Text text) mutable {
        out = text;
        return Text(out.append(length - std::min(length, CountCharacters(text)), ' '));
      });
}

Kernel ToLength(const Type& to, bool strict) {
  return RowByRow([=, length = to.length, padded = to.padded](Text text) -> std::optional<Text> {
    if (padded) text = WithoutTrailingSpaces(text);
    const Text kept = FirstCharacters(text, length);
    if (strict && kept.size() < text.size()) return std::nullopt;
    return padded ? WithoutTrailingSpaces(kept) : kept;
  });
}

}  // namespace

std::optional<Kernel> CastKernel(const Type& from, const Type& to, Strictness strictness) {
  const bool strict = strictness == Strictness::kAssign;
  if (IsNested(from.kind)) return std::nullopt;
  if (IsInteger(to.kind)) return ToInteger(from, to.kind, strict);
  switch (to.kind) {
    case Kind::kBoolean:
      return ToBoolean(from);
    case Kind::kFloat:
      return ToFloating<float>(from, strict);
    case Kind::kDouble:
      return ToFloating<double>(from, strict);
    case Kind::kDecimal:
      return ToDecimal(from, to);
    case Kind::kString:
      return from.kind == Kind::kString ? ToLength(to, strict) : ToText(from);
    case Kind::kBinary:
      return from.kind == Kind::kString ? ToBytes(from) : std::optional<Kernel>();
    case Kind::kDate:
      return ToDate(from);
    case Kind::kTimestamp:
      return ToTimestamp(from);
    default:
      return std::nullopt;
  }
}

TextFunction TextFunctionFor(Kind kind) {
  switch (kind) {
    case Kind::kBoolean:
      return [](const Input& input, size_t row, char*) -> Text {
        return input.Get<bool>(row) ? "TRUE" : "FALSE";
      };
    case Kind::kFloat:
      return [](const Input& input, size_t row, char* room) {
        return FloatingText(input.Get<float>(row), room);
      };
    case Kind::kDouble:
      return [](const Input& input, size_t row, char* room) {
        return FloatingText(input.Get<double>(row), room);
      };
    case Kind::kDecimal:
      return [](const Input& input, size_t row, char* room) {
        return Text(room, PrintTrimmedDecimal(room, input.Get<Int128>(row), input.type().scale));
      };
    case Kind::kString:
    case Kind::kBinary:
      return [](const Input& input, size_t row, char*) { return input.Get<Text>(row); };
    case Kind::kDate:
      return [](const Input& input, size_t row, char* room) {
        return Text(room, PrintAnyDate(room, input.Get<int32_t>(row)));
      };
    case Kind::kTimestamp:
      return [](const Input& input, size_t row, char* room) {
        return Text(room, PrintAnyTimestamp(room, input.Get<int64_t>(row)));
      };
    case Kind::kTime:
      return [](const Input& input, size_t row, char* room) {
        return Text(room, PrintInterval(room, input.Get<int64_t>(row), IntervalOf(input.type())));
      };
    default:
      return [](const Input& input, size_t row, char* room) {
        return Text(room, PrintInteger(room, input.Integer(row)));
      };
  }
}

int64_t ClampToBigint(double value) {
  if (std::isnan(value)) return 0;
  if (value >= kTwoToThe63) return INT64_MAX;
  return value <= -kTwoToThe63 ? INT64_MIN : static_cast<int64_t>(value);
}

}  // namespace ladle::hive

// format_number.
#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "hive/functions/plain_number.h"
#include "hive/functions/signature.h"
#include "hive/functions/types.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;

// A pattern of Java's DecimalFormat, for the United States and without an exponent.
class NumberPattern {
 public:
  static NumberPattern WithPlaces(int64_t places) {
    constexpr int64_t kMostPlaces = 340;  // Java's limit.
    NumberPattern pattern;
    pattern.least_whole_ = 1;
    pattern.group_ = 3;
    pattern.least_places_ = pattern.most_places_ = std::min(places, kMostPlaces);
    return pattern;
  }

  static Result<NumberPattern> Compile(Text text) {
    NumberPattern pattern;
    Text rest = text;
    pattern.positive_.prefix = pattern.TakeAffix(rest);
    const bool is_good = pattern.ReadDigits(TakeDigits(rest));
    if (rest.starts_with('E')) {
      return Error("format_number cannot write the exponent of {}; use printf's %e", Shown(text));
    }
    pattern.positive_.suffix = pattern.TakeAffix(rest);
    pattern.negative_ = {.prefix = "-" + pattern.positive_.prefix,
                         .suffix = pattern.positive_.suffix};
    if (rest.starts_with(';')) {
      rest.remove_prefix(1);
      if (!rest.empty()) pattern.negative_.prefix = pattern.TakeAffix(rest);
      if (!TakeDigits(rest).empty()) pattern.negative_.suffix = pattern.TakeAffix(rest);
    }
    if (is_good && rest.empty()) return pattern;
    return Error("{} is not a pattern for a number, such as '#,##0.00'", Shown(text));
  }

  Text Format(double value, PlainNumber& number, std::string& out) const {
    if (std::isnan(value)) return "\uFFFD";
    value *= std::pow(10, shift_);
    if (std::isinf(value)) {
      const Affixes& affixes = value < 0 ? negative_ : positive_;
      return out = affixes.prefix + "∞" + affixes.suffix;
    }
    number.Set(value);
    if (number.IsTie(most_places_)) number.Set(value, /*exactly=*/true);
    return LayOut(number, out);
  }

  Text Format(Int128 value, int scale, PlainNumber& number, std::string& out) const {
    number.Set(value, scale - shift_);
    return LayOut(number, out);
  }

 private:
  struct Affixes {
    std::string prefix;
    std::string suffix;
  };
  static constexpr Text kDigitMarks = "#0,.";

  static Text TakeDigits(Text& rest) {
    const Text digits = rest.substr(0, rest.find_first_not_of(kDigitMarks));
    rest.remove_prefix(digits.size());
    return digits;
  }

  std::string TakeAffix(Text& rest) {
    std::string affix;
    for (bool is_quoted = false; !rest.empty(); rest.remove_prefix(1)) {
      const char c = rest.front();
      if (!is_quoted && (c == ';' || kDigitMarks.find(c) != Text::npos)) break;
      if (!is_quoted && c == '%') shift_ = 2;
      if (!is_quoted && rest.starts_with("‰")) shift_ = 3;
      if (rest.starts_with("''")) {
        rest.remove_prefix(1);
      } else if (c == '\'') {
        is_quoted = !is_quoted;
        continue;
      }
      affix += c;
    }
    return affix;
  }

  bool ReadDigits(Text digits) {
    const size_t point = digits.find('.');
    const Text whole = digits.substr(0, point);
    const Text fraction = point == Text::npos ? "" : digits.substr(point + 1);
    least_whole_ = std::ranges::count(whole, '0');
    least_places_ = std::ranges::count(fraction, '0');
    most_places_ = std::ssize(fraction);
    shows_point_ = point != Text::npos && fraction.empty();
    if (const size_t comma = whole.rfind(','); comma != Text::npos) {
      group_ = std::ssize(whole.substr(comma + 1));
    }
    // With a point and no zero, the digit nearest to the point counts as one.
    if (point != Text::npos && least_whole_ + least_places_ == 0) {
      (whole.empty() ? least_places_ : least_whole_) = 1;
    }
    return !whole.ends_with(',') && whole.find('#', whole.find('0')) == Text::npos &&
           fraction.find_first_of(".,") == Text::npos && fraction.find("#0") == Text::npos;
  }

  Text LayOut(PlainNumber& number, std::string& out) const {
    const Affixes& affixes = number.is_negative() ? negative_ : positive_;
    number.Round(most_places_, /*half_even=*/true);
    out = affixes.prefix;
    const bool is_bare_zero = number.is_zero() && least_places_ == 0;
    number.AppendWhole(std::max<int64_t>(least_whole_, is_bare_zero ? 1 : 0), group_, out);
    number.AppendFraction(least_places_, out);
    if (shows_point_) out += '.';
    return out += affixes.suffix;
  }

  Affixes positive_;
  Affixes negative_ = {.prefix = "-"};
  int shift_ = 0;  // 2 for a percentage.
  int64_t least_whole_ = 0;
  int64_t group_ = 0;
  int64_t least_places_ = 0;
  int64_t most_places_ = 0;
  bool shows_point_ = false;
};

class NumberFormatter {
 public:
  Status operator()(Inputs inputs, size_t row, Output& output) {
    const NumberPattern* pattern = &fixed_;
    if (inputs[1].type().kind == Kind::kString) {
      ARROW_ASSIGN_OR_RAISE(pattern, last_.Get(inputs[1].Get<Text>(row)));
    } else if (const int64_t places = inputs[1].Integer(row); places < 0) {
      return Error("format_number cannot show {} places", places);
    } else if (std::exchange(places_, places) != places) {
      fixed_ = NumberPattern::WithPlaces(places);
    }
    const Input& value = inputs[0];
    output.Set(row,
               value.type().kind == Kind::kDouble
                   ? pattern->Format(value.Get<double>(row), number_, out_)
                   : pattern->Format(value.Get<Int128>(row), value.type().scale, number_, out_));
    return Status::OK();
  }

 private:
  LastCompiled<NumberPattern> last_;
  int64_t places_ = -1;
  NumberPattern fixed_;
  PlainNumber number_;
  std::string out_;
};

Result<Expression> FormatNumber(Call& call) {
  const Kind kind = call[0].type.kind;
  if (!IsNumber(kind) && kind != Kind::kNull) return call.WrongType(0, "a number");
  const Kind how = call[1].type.kind;
  if (how == Kind::kString) {
    ARROW_RETURN_NOT_OK(LastCompiled<NumberPattern>::For(call[1]));
  } else if (!IsInteger(how) && how != Kind::kNull) {
    return call.WrongType(1, "an integer or a string");
  }
  const bool is_exact = IsInteger(kind) || kind == Kind::kDecimal;
  call[0] = NativeCast(call[0], is_exact ? AsDecimal(call[0].type) : Type::Of(Kind::kDouble));
  return call.Compute(Kind::kString, EachRow(NumberFormatter()), call.FailsUnlessConstant(1));
}

}  // namespace

Signatures NumberFormatSignatures() {
  return {{"format_number",
           {Takes::kPrimitive, Takes::kPrimitive},
           FormatNumber,
           "format_number(x, places)",
           "With commas between the thousands, rounded half to even. `places` may also be a "
           "pattern of Java's `DecimalFormat` that has no exponent"}};
}

}  // namespace ladle::hive

// printf, which follows java.util.Formatter.
#include <algorithm>
#include <cmath>

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/uchar.h>

#include "base/strings.h"
#include "hive/functions/cast_kernels.h"
#include "hive/functions/code_points.h"
#include "hive/functions/plain_number.h"
#include "hive/functions/signature.h"
#include "hive/functions/types.h"
#include "values/digits.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;

// Some text, and then perhaps one argument.
struct Piece {
  std::string text;
  char conversion = 0;  // In lower case.
  bool is_upper = false;
  size_t argument = 0;
  std::string flags;
  int64_t width = 0;
  std::optional<int64_t> precision;

  bool Has(char flag) const { return !flags.empty() && flags.find(flag) != std::string::npos; }
};

struct Template {
  static Result<Template> Compile(Text text) {
    Template compiled{.pieces = {Piece()}};
    size_t next_argument = 1;
    size_t last_argument = 0;
    for (Text rest = text; !rest.empty();) {
      Piece& piece = compiled.pieces.back();
      const size_t percent = std::min(rest.find('%'), rest.size());
      piece.text += rest.substr(0, percent);
      if (percent == rest.size()) break;
      rest.remove_prefix(percent + 1);
      if (rest.starts_with('%') || rest.starts_with('n')) {
        piece.text += TakeCharacter(rest) == "n" ? '\n' : '%';
        continue;
      }
      if (!TakeSpecifier(rest, piece)) {
        return Error(
            "printf: {} has a % that is none of %s, %d, %f, %e, %g, %x, %o, %b, %c, %n and %%, or "
            "has wrong flags",
            Shown(text));
      }
      if (piece.argument == 0) piece.argument = piece.Has('<') ? last_argument : next_argument++;
      last_argument = piece.argument;
      compiled.pieces.emplace_back();
    }
    return compiled;
  }

  std::vector<Piece> pieces;

 private:
  static std::optional<int64_t> TakeNumber(Text& rest) {
    constexpr size_t kMostDigits = 6;
    const Text digits(rest.begin(), std::ranges::find_if_not(rest.substr(0, kMostDigits), IsDigit));
    rest.remove_prefix(digits.size());
    return ParseInteger(digits);
  }

  static bool TakeSpecifier(Text& rest, Piece& piece) {
    Text indexed = rest;
    if (const auto index = TakeNumber(indexed); index && indexed.starts_with('$')) {
      piece.argument = *index;
      rest = indexed.substr(1);
    }
    piece.flags = rest.substr(0, rest.find_first_not_of("-#+ 0,(<"));
    rest.remove_prefix(piece.flags.size());
    piece.width = TakeNumber(rest).value_or(0);
    if (rest.starts_with('.')) {
      rest.remove_prefix(1);
      piece.precision = TakeNumber(rest);
      if (!piece.precision) return false;
    }
    if (rest.empty() || Text("sSdfeEgGxXobBcC").find(rest.front()) == Text::npos) return false;
    piece.is_upper = rest.front() < 'a';
    piece.conversion = static_cast<char>(TakeCharacter(rest)[0] | 0x20);
    const auto is_one_of = [&](Text set) { return set.find(piece.conversion) != Text::npos; };
    const Text allowed = is_one_of("sbc") ? "-<" : (is_one_of("xo") ? "-<#0" : "-<+ 0,(");
    return piece.flags.find_first_not_of(allowed) == std::string::npos &&
           (piece.width > 0 || !(piece.Has('-') || piece.Has('0'))) &&
           !(piece.precision && is_one_of("dxoc"));
  }
};

class Formatter {
 public:
  Status operator()(Inputs inputs, Output& output, size_t rows) {
    for (size_t row = 0; row < rows; ++row) {
      if (inputs[0].IsNull(row)) {
        output.SetNull(row);
        continue;
      }
      ARROW_ASSIGN_OR_RAISE(const Template* compiled, last_.Get(inputs[0].Get<Text>(row)));
      out_.clear();
      for (const Piece& piece : compiled->pieces) {
        out_ += piece.text;
        if (piece.conversion == 0) break;
        if (piece.argument == 0 || piece.argument >= inputs.size()) {
          return Error("printf: {} needs more arguments", Shown(inputs[0].Get<Text>(row)));
        }
        ARROW_RETURN_NOT_OK(Convert(piece, inputs[piece.argument], row));
        AppendField(piece);
      }
      if (std::ssize(out_) > kLongestResultBytes) return TooLong("printf");
      output.Set<Text>(row, out_);
    }
    return Status::OK();
  }

 private:
  // These fill `field_`.
  Status Convert(const Piece& piece, const Input& input, size_t row) {
    const Kind kind = input.type().kind;
    const char conversion = piece.conversion;
    field_.clear();
    if (input.IsNull(row) || conversion == 's' || conversion == 'b') {
      ConvertToText(piece, input, row);
    } else if (conversion >= 'e' && conversion <= 'g' && IsFloating(kind)) {
      ConvertFloating(piece, kind == Kind::kFloat ? input.Get<float>(row) : input.Get<double>(row));
    } else if (conversion == 'd' && IsInteger(kind)) {
      number_.Set(Int128{input.Integer(row)}, 0);
      number_.AppendWhole(1, piece.Has(',') ? 3 : 0, field_);
      AddSign(piece, number_.is_negative(), piece.Has('0'));
    } else if ((conversion == 'x' || conversion == 'o') && IsInteger(kind)) {
      ConvertBits(piece, input, row);
    } else if (conversion == 'c' && IsInteger(kind) && input.Integer(row) >= 0 &&
               input.Integer(row) <= UCHAR_MAX_VALUE) {
      AppendCodePoint(static_cast<int32_t>(input.Integer(row)), field_);
    } else {
      return Error("printf: %{} cannot show this {}; cast it, or use %s", conversion,
                   ToString(input.type()));
    }
    return Status::OK();
  }

  void ConvertToText(const Piece& piece, const Input& input, size_t row) {
    const Type& type = input.type();
    char room[kPrintRoom];
    if (input.IsNull(row)) {
      field_ = piece.conversion == 'b' ? "false" : "null";
    } else if (type.kind == Kind::kBoolean || piece.conversion == 'b') {
      field_ = type.kind != Kind::kBoolean || input.Get<bool>(row) ? "true" : "false";
    } else {
      field_ = TextFunctionFor(type.kind)(input, row, room);
      if (type.padded) field_.append(Missing(type.length), ' ');
    }
    if (piece.precision) field_.resize(FirstCharacters(field_, *piece.precision).size());
  }

  // A negative number shows the bits of its own type.
  void ConvertBits(const Piece& piece, const Input& input, size_t row) {
    const int spare_bits = 64 - BitsOf(input.type().kind);
    const uint64_t bits = static_cast<uint64_t>(input.Integer(row)) << spare_bits >> spare_bits;
    const bool is_hex = piece.conversion == 'x';
    if (piece.Has('#')) field_ = is_hex ? "0x" : "0";
    const size_t prefix = field_.size();
    field_ += is_hex ? fmt::format("{:x}", bits) : fmt::format("{:o}", bits);
    if (piece.Has('0')) field_.insert(prefix, Missing(piece.width), '0');
  }

  // Java rounds half up, from the digits that it prints.
  void ConvertFloating(const Piece& piece, double value) {
    if (!std::isfinite(value)) {
      field_ = std::isnan(value) ? "NaN" : "Infinity";
      if (std::isinf(value)) AddSign(piece, value < 0, /*pads=*/false);
      return;
    }
    number_.Set(value);
    int64_t places = piece.precision.value_or(6);
    bool has_exponent = piece.conversion == 'e';
    if (piece.conversion == 'g') {
      const int64_t digits = std::max<int64_t>(places, 1);
      number_.Round(digits - number_.point(), /*half_even=*/false);
      const int64_t point = number_.is_zero() ? 1 : number_.point();
      has_exponent = point < -3 || point > digits;
      places = digits - (has_exponent ? 1 : point);
    }
    number_.Round(has_exponent ? places + 1 - number_.point() : places, /*half_even=*/false);
    const int64_t exponent = has_exponent && !number_.is_zero() ? number_.point() - 1 : 0;
    number_.MovePoint(-exponent);
    number_.AppendWhole(1, piece.Has(',') ? 3 : 0, field_);
    number_.AppendFraction(places, field_);
    if (has_exponent) field_ += fmt::format("e{:+03}", exponent);
    AddSign(piece, number_.is_negative(), piece.Has('0'));
  }

  void AddSign(const Piece& piece, bool is_negative, bool pads) {
    Text sign = piece.Has('+') ? "+" : (piece.Has(' ') ? " " : "");
    if (is_negative) sign = piece.Has('(') ? "(" : "-";
    if (sign == "(") field_ += ')';
    if (!sign.empty()) field_.insert(0, sign);
    if (pads) field_.insert(sign.size(), Missing(piece.width), '0');
  }

  size_t Missing(int64_t width) const {
    return width == 0 ? 0 : width - std::min<size_t>(width, CountCharacters(field_));
  }

  void AppendField(const Piece& piece) {
    if (piece.is_upper) {
      std::string upper;
      icu::StringByteSink<std::string> sink(&upper);
      UErrorCode status = U_ZERO_ERROR;
      icu::CaseMap::utf8ToUpper("", 0, field_, sink, nullptr, status);
      field_ = std::move(upper);
    }
    if (piece.width > 0)
      field_.insert(piece.Has('-') ? field_.size() : 0, Missing(piece.width), ' ');
    out_ += field_;
  }

  LastCompiled<Template> last_;
  PlainNumber number_;
  std::string field_;
  std::string out_;
};

Result<Expression> Printf(Call& call) {
  ARROW_RETURN_NOT_OK(LastCompiled<Template>::For(call[0]));
  for (Expression& value : call.arguments) {
    if (value.type.kind != Kind::kDecimal) continue;
    ARROW_ASSIGN_OR_RAISE(value, call.functions.Cast(value, Type::Of(Kind::kDouble)));
  }
  return call.Compute(Kind::kString, Formatter(), {.has_effects = true});
}

}  // namespace

Signatures PrintfSignatures() {
  return {{"printf",
           {Takes::kString, Repeated(Takes::kPrimitive)},
           Printf,
           "printf(format, a, ...)",
           "As Java's `String.format`, without `%t`, `%h` and `%a`. A decimal counts as a double, "
           "and NULL shows as `null`"}};
}

}  // namespace ladle::hive

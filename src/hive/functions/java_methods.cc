// reflect: the few static methods of the JDK that scripts call.
#include <algorithm>
#include <array>
#include <cmath>

#include "base/strings.h"
#include "hive/functions/cast_kernels.h"
#include "hive/functions/encodings.h"
#include "hive/functions/literals.h"
#include "hive/functions/signature.h"
#include "hive/syntax/error.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;
using MaybeText = std::optional<Text>;

// Hive gives NULL where the method throws.
class UrlCoder {
 public:
  explicit UrlCoder(bool encodes) : encodes_(encodes) {}

  Result<MaybeText> operator()(Text text, Text charset_name) {
    ARROW_ASSIGN_OR_RAISE(Charset * charset, last_.Get(charset_name));
    out_.clear();
    return encodes_ ? Encode(text, *charset) : Decode(text, *charset);
  }

 private:
  static bool IsKept(unsigned char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == ' ' ||
           c == '-' || c == '_' || c == '.' || c == '*';
  }

  Text Encode(Text text, Charset& charset) {
    while (!text.empty()) {
      const Text kept(text.begin(), std::ranges::find_if_not(text, IsKept));
      std::ranges::replace_copy(kept, std::back_inserter(out_), ' ', '+');
      const Text run(kept.end(), std::find_if(kept.end(), text.end(), IsKept));
      text.remove_prefix(kept.size() + run.size());
      for (const uint8_t byte : charset.Encode(run).value_or("?")) {
        ((out_ += '%') += kUpperHexDigits[byte >> 4]) += kUpperHexDigits[byte & 15];
      }
    }
    return out_;
  }

  MaybeText Decode(Text text, Charset& charset) {
    while (!text.empty()) {
      size_t size = 0;
      while (size < text.size() && text[size] == '%') size = std::min(size + 3, text.size());
      if (size == 0) {
        out_ += text[0] == '+' ? ' ' : text[0];
      } else if (const auto bytes = PercentDecode(text.substr(0, size))) {
        out_ += charset.DecodeLeniently(*bytes);
      } else {
        return std::nullopt;
      }
      text.remove_prefix(std::max<size_t>(size, 1));
    }
    return out_;
  }

  bool encodes_;
  LastCompiled<Charset> last_;
  std::string out_;
};

Result<Expression> UrlCoded(Call& call, bool encodes) {
  call.Default(1, StringLiteral("UTF-8"));
  for (size_t i = 0; i < call.size(); ++i) ARROW_RETURN_NOT_OK(Fit(call, i, Takes::kString));
  ARROW_RETURN_NOT_OK(LastCompiled<Charset>::For(call[1]));
  Traits traits = call.FailsUnlessConstant(1);
  traits.variant += encodes ? "encode" : "decode";
  return call.Compute(Kind::kString, RowByRow(UrlCoder(encodes)), traits);
}

struct OfDouble {
  Text name;
  double (*compute)(double);
};

constexpr auto kOfOneDouble = std::to_array<OfDouble>({
    {"acos", std::acos},   {"asin", std::asin},   {"atan", std::atan}, {"cbrt", std::cbrt},
    {"ceil", std::ceil},   {"cos", std::cos},     {"cosh", std::cosh}, {"exp", std::exp},
    {"expm1", std::expm1}, {"floor", std::floor}, {"log", std::log},   {"log10", std::log10},
    {"log1p", std::log1p}, {"rint", std::rint},   {"sin", std::sin},   {"sinh", std::sinh},
    {"sqrt", std::sqrt},   {"tan", std::tan},     {"tanh", std::tanh},
});

// The methods of Math that are functions of Hive's under another name.
struct Twin {
  Text method;
  size_t arguments;
  Text function;
};

constexpr auto kTwins = std::to_array<Twin>({
    {"abs", 1, "abs"},
    {"floorMod", 2, "pmod"},
    {"max", 2, "greatest"},
    {"min", 2, "least"},
    {"pow", 2, "power"},
    {"random", 0, "rand"},
    {"toDegrees", 1, "degrees"},
    {"toRadians", 1, "radians"},
});

// Nothing for a method that Ladle lacks.
Result<std::optional<Expression>> OfMath(Call& call, const std::string& method) {
  const auto* const twin = std::ranges::find(kTwins, method, &Twin::method);
  if (twin != kTwins.end() && twin->arguments == call.size()) {
    return call.functions.Call(twin->function, call.arguments);
  }
  for (size_t i = 0; i < call.size(); ++i) ARROW_RETURN_NOT_OK(Fit(call, i, Takes::kDouble));
  const Traits traits{.variant = method};
  const auto* const unary = std::ranges::find(kOfOneDouble, method, &OfDouble::name);
  if (call.size() == 1 && unary != kOfOneDouble.end()) {
    return call.Compute(Kind::kDouble, RowByRow(unary->compute), traits);
  }
  if (call.size() == 1 && method == "round") {
    return call.Compute(
        Kind::kInt64, RowByRow([](double x) {
          return ClampToBigint(x - std::floor(x) >= 0.5 ? std::ceil(x) : std::floor(x));
        }),
        traits);
  }
  if (call.size() != 2 || (method != "hypot" && method != "atan2")) return std::nullopt;
  return call.Compute(Kind::kDouble, RowByRow([is_hypot = method == "hypot"](double a, double b) {
                        return is_hypot ? std::hypot(a, b) : std::atan2(a, b);
                      }),
                      traits);
}

Result<Expression> Reflect(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const std::string owner, call.Constant(0));
  ARROW_ASSIGN_OR_RAISE(const std::string method, call.Constant(1));
  const std::string name = owner + "." + method;
  call.arguments.erase(call.arguments.begin(), call.arguments.begin() + 2);
  call.name = name;
  if (name == "java.util.UUID.randomUUID" && call.size() == 0)
    return call.functions.Call("uuid", {});
  const bool encodes = name == "java.net.URLEncoder.encode";
  if ((encodes || name == "java.net.URLDecoder.decode") && (call.size() == 1 || call.size() == 2)) {
    return UrlCoded(call, encodes);
  }
  if (owner == "java.lang.Math") {
    ARROW_ASSIGN_OR_RAISE(const auto number, OfMath(call, method));
    if (number) return call.functions.Cast(*number, Type::Of(Kind::kString));
  }
  // This number leaves the statement to HiveServer2, if there is one.
  return Numbered(ErrorCode::kNoSuchFunction,
                  Error("Ladle has no JVM to call {} with {} argument{}; it has UUID.randomUUID, "
                        "URLDecoder.decode, "
                        "URLEncoder.encode and Math's usual methods",
                        Shown(name), call.size(), call.size() == 1 ? "" : "s"));
}

}  // namespace

Signatures JavaSignatures() {
  using enum Takes;
  return {{"reflect java_method",
           {kString, kString, Repeated(kPrimitive)},
           Reflect,
           "reflect(class, method, a, ...)",
           "The result, as a string, of `java.util.UUID.randomUUID`, `java.net.URLDecoder.decode`, "
           "`java.net.URLEncoder.encode` or one of `java.lang.Math`'s usual methods. Any other is "
           "an error"}};
}

}  // namespace ladle::hive

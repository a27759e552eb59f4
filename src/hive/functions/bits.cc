// Shifts, and integers in other bases.
#include <algorithm>
#include <charconv>

#include "hive/functions/encodings.h"
#include "hive/functions/signature.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;

// As in Java, only the low bits of the distance count, and bits that fall off are no overflow.
template <typename T>
Kernel ShiftKernel(Text name) {
  using Unsigned = std::make_unsigned_t<T>;
  constexpr int64_t kMask = 8 * sizeof(T) - 1;
  if (name == "shiftright") return RowByRow([](T x, int64_t by) -> T { return x >> (by & kMask); });
  if (name == "shiftleft") return RowByRow([](T x, int64_t by) -> T { return x << (by & kMask); });
  return RowByRow([](Unsigned x, int64_t by) -> Unsigned { return x >> (by & kMask); });
}

Result<Expression> Shift(Call& call) {
  if (call[0].type.kind == Kind::kInt64) {
    return call.Compute(Kind::kInt64, ShiftKernel<int64_t>(call.name));
  }
  call[0] = NativeCast(call[0], Type::Of(Kind::kInt32));
  return call.Compute(Kind::kInt32, ShiftKernel<int32_t>(call.name));
}

class BasePrinter {
 public:
  // Good until the next call.
  Text Print(uint64_t value, int base, bool negative = false) {
    char* digits = room_ + 1;
    char* end = std::to_chars(digits, std::end(room_), value, base).ptr;
    if (base > 10) {
      std::transform(digits, end, digits, [](char c) -> char { return c >= 'a' ? c ^ 0x20 : c; });
    }
    return {negative ? room_ : digits, end};
  }

 private:
  char room_[1 + 64] = {'-'};
};

template <int kBase>
Result<Expression> InBase(Call& call) {
  call[0] = NativeCast(call[0], Type::Of(Kind::kInt64));
  return call.Compute(Kind::kString, RowByRow([printer = BasePrinter()](uint64_t value) mutable {
                        return printer.Print(value, kBase);
                      }));
}

Result<Expression> Hex(Call& call) {
  const Kind kind = call[0].type.kind;
  if (IsInteger(kind) || kind == Kind::kNull) return InBase<16>(call);
  if (kind == Kind::kBoolean) return call.WrongType(0, "a number, a string or binary");
  if (kind != Kind::kBinary) {
    ARROW_ASSIGN_OR_RAISE(call[0], call.functions.Cast(call[0], Type::Of(Kind::kString)));
  }
  return call.Compute(Kind::kString, RowByRow([out = std::string()](Text bytes) mutable {
                        return ToHex(bytes, kUpperHexDigits, out);
                      }));
}

// MySQL's rules: it reads up to the first character that is no digit, and stops at 64 bits.
Result<Expression> Conv(Call& call) {
  const auto convert = [printer = BasePrinter()](Text text, int64_t from,
                                                 int64_t to) mutable -> std::optional<Text> {
    const auto is_base = [](int64_t base) { return base >= 2 && base <= 36; };
    if (text.empty() || !is_base(from) || !is_base(std::abs(to))) return std::nullopt;
    bool negative = text.starts_with('-');
    uint64_t value = 0;
    if (std::from_chars(text.begin() + (negative ? 1 : 0), text.end(), value,
                        static_cast<int>(from))
            .ec == std::errc::result_out_of_range) {
      value = UINT64_MAX;
    }
    const bool has_top_bit = value > INT64_MAX;
    if (to > 0 && negative) value = has_top_bit ? UINT64_MAX : -value;
    if (to < 0 && has_top_bit) {
      value = -value;
      negative = true;
    }
    return printer.Print(value, static_cast<int>(std::abs(to)), negative && to < 0);
  };
  return call.Compute(Kind::kString, RowByRow(convert));
}

}  // namespace

Signatures BitSignatures() {
  using enum Takes;
  return {
      {"shiftleft",
       {kInteger, kInt},
       Shift,
       "shiftleft(x, bits)",
       "Java's `<<`, on an int or a bigint"},
      {"shiftright",
       {kInteger, kInt},
       Shift,
       "shiftright(x, bits)",
       "Java's `>>`, which keeps the sign"},
      {"shiftrightunsigned",
       {kInteger, kInt},
       Shift,
       "shiftrightunsigned(x, bits)",
       "Java's `>>>`, which brings in zeros"},
      {"bin", {kInteger}, InBase<2>, "bin(x)", "An integer's 64 bits, without the zeros in front"},
      {"hex",
       {kPrimitive},
       Hex,
       "hex(x)",
       "An integer, or the bytes of anything else, in hexadecimal"},
      {"conv",
       {kText, kInt, kInt},
       Conv,
       "conv(digits, from, to)",
       "A number of up to 64 bits in another base from 2 to 36. It has a sign only if `to` is "
       "negative"},
  };
}

}  // namespace ladle::hive

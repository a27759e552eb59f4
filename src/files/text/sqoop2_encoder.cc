// Sqoop 2's CSV: text, bytes, dates and times in single quotes, and all else bare.
#include <utility>

#include <simdutf.h>

#include "files/text/dump_forms.h"
#include "files/text/encoder.h"

namespace ladle::text {
namespace {

constexpr size_t kMostAddedBytes = 16;

// Sqoop always has three digits, and drops any more. Ladle then has six.
char* PutWithFraction(char* out, std::string_view time) {
  out = CopyPadded<32>(out, time);
  const size_t point = time.rfind('.');
  if (point == time.npos) *out++ = '.';
  const size_t digits = point == time.npos ? 0 : time.size() - point - 1;
  std::memset(out, '0', 3);
  return out + (digits <= 3 ? 3 : 6) - digits;
}

// Java's BigDecimal gives an exponent to a number that has six zeros after its point.
char* PutAsBigDecimal(char* out, std::string_view plain) {
  constexpr std::string_view kTiny = "0.000000";
  const bool is_negative = plain.starts_with('-');
  const std::string_view number = plain.substr(is_negative ? 1 : 0);
  if (!number.starts_with(kTiny) || number == kTiny) return CopyPadded<32>(out, plain);
  const size_t first = std::min(number.find_first_not_of("0."), number.size() - 1);
  const std::string_view rest = number.substr(first + 1);
  return fmt::format_to(out, "{}{}{}{}E-{}", is_negative ? "-" : "", number[first],
                        rest.empty() ? "" : ".", rest, first - 1);
}

// Replaces each cell that is not NULL by what `put` makes of it, in `room` bytes and a few for
// each.
template <typename Put>
std::string_view Rewrite(Cells cells, size_t room, Scratch& scratch, Put put) {
  char* out = scratch.Reserve(room + cells.size() * kMostAddedBytes);
  for (std::string_view& cell : cells) {
    if (IsNull(cell)) continue;
    char* const begin = out;
    out = put(out, cell);
    cell = {begin, out};
  }
  return scratch.Keep(out);
}

template <typename Put>
std::string_view Quote(Cells cells, size_t room, Scratch& scratch, Put put) {
  return Rewrite(cells, room, scratch, [&](char* out, std::string_view cell) {
    *out = '\'';
    out = put(out + 1, cell);
    *out = '\'';
    return out + 1;
  });
}

class Sqoop2Encoder final : public ColumnEncoder {
 public:
  Sqoop2Encoder(const Column& column, const Sqoop2Text& format, const Rules& rules)
      : ColumnEncoder(column, rules, Forms::kSqoop, format.is_lines ? "\n" : format.null_marker),
        is_line_(format.is_lines) {}

 private:
  Result<std::string_view> Print(const ColumnData& data, Cells cells, Scratch& scratch) override {
    const Type& type = column().type;
    if (type.kind == Kind::kBinary) return PrintBinary(ColumnView(*data), cells, scratch);
    ARROW_ASSIGN_OR_RAISE(const std::string_view all, ColumnEncoder::Print(data, cells, scratch));
    if (type.kind == Kind::kString && !is_line_) return QuoteText(all, cells, scratch);
    if (type.kind == Kind::kDate) return Quote(cells, all.size(), scratch, CopyPadded<16>);
    if (IsTemporal(type.kind)) return Quote(cells, all.size(), scratch, PutWithFraction);
    if (type.kind == Kind::kNumeric || (type.kind == Kind::kDecimal && type.scale > 6))
      return Rewrite(cells, all.size(), scratch, PutAsBigDecimal);
    return all;
  }

  std::string_view QuoteText(std::string_view all, Cells cells, Scratch& scratch) {
    static const std::string special = std::string(kDumpEscaped) + '\\';
    specials_.Search(all, special);
    const char* next = specials_.Next(all.begin());
    const size_t room = all.size() * (next < all.end() ? 2 : 1);
    return Quote(cells, room, scratch, [&](char* out, std::string_view cell) {
      if (next >= cell.end()) [[likely]]
        return CopyPadded<32>(out, cell);
      next = specials_.Next(cell.end());
      return PutDumpEscaped(out, cell);
    });
  }

  // Each byte stands for the character of that number.
  std::string_view PrintBinary(const ColumnView& view, Cells cells, Scratch& scratch) {
    const size_t size = view.AllBytes().size();
    char* out = scratch.Reserve(2 * size);
    for (int64_t row = 0; row < view.rows(); ++row) {
      const std::string_view bytes = view.IsNull(row) ? "" : view.Bytes(row);
      const size_t length = simdutf::convert_latin1_to_utf8(bytes.data(), bytes.size(), out);
      cells[row] = NullIf(view.IsNull(row), {out, length});
      out += length;
    }
    return QuoteText(scratch.Keep(out), cells, scratch);
  }

  Result<std::string_view> Protect(int64_t row, std::string_view value,
                                   Scratch& /*scratch*/) override {
    if (marker().Matches(value)) {
      ARROW_RETURN_NOT_OK(Object(Loss::kNullMarker, row, value, "would read back as NULL",
                                 "choose another Null value"));
    }
    return value;
  }

  Result<std::string_view> NullField(int64_t /*row*/, Scratch& /*scratch*/) override {
    return marker().text();
  }

  bool is_line_;
  Finds specials_;
};

}  // namespace

Result<std::unique_ptr<ColumnEncoder>> MakeEncoder(const Schema& schema, size_t position,
                                                   const Sqoop2Text& format, const Rules& rules) {
  ARROW_RETURN_NOT_OK(CheckFlat(schema[position]));
  return std::make_unique<Sqoop2Encoder>(schema[position], format, rules);
}

}  // namespace ladle::text

#include "sql/postgres/encoder.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

#include "sql/postgres/types.h"
#include "sql/postgres/wire.h"
#include "values/decimal.h"
#include "values/numbers.h"
#include "values/padded.h"
#include "values/printer.h"

namespace ladle::postgres {
namespace {

struct Field;

// Writes a value that is not NULL, and returns the end. It has room for kValueRoom bytes and twice
// those of the value.
using Put = char* (*)(char* out, const ColumnView& column, int64_t row, const Field& field);
constexpr size_t kValueRoom = 2 * kPrintRoom;

struct Field {
  Put put = nullptr;
  PrintFunction print = nullptr;
  int scale = 0;
  char point = '.';
  std::string suffix;
  TypeId element = TypeId::kText;
};

char* PutBytes(char* out, const ColumnView& column, int64_t row, const Field& /*field*/) {
  const std::string_view value = column.Bytes(row);
  return column.padded() ? CopyPadded(out, value) : std::ranges::copy(value, out).out;
}

template <typename T>
char* PutFixed(char* out, const ColumnView& column, int64_t row, const Field& /*field*/) {
  return StoreBigEndian(out, column.Get<T>(row));
}

template <typename T, T kEpoch>
char* PutSinceEpoch(char* out, const ColumnView& column, int64_t row, const Field& /*field*/) {
  const T value = column.Get<T>(row);
  return StoreBigEndian<T>(out, IsInfinite(value) ? value : value - kEpoch);
}

char* PutByte(char* out, const ColumnView& column, int64_t row, const Field& /*field*/) {
  *out = static_cast<char>(column.Boolean(row));
  return out + 1;
}

// `digits` are in order, and the last `fraction_digits` of them are after the point. The server
// strips the zeros at either end.
[[gnu::always_inline]] inline char* PutNumeric(char* out, std::span<const uint16_t> digits,
                                               int fraction_digits, uint16_t sign, int scale) {
  const auto count = static_cast<int16_t>(digits.size());
  out = StoreBigEndian(out, count);
  out = StoreBigEndian<int16_t>(out, count - fraction_digits - 1);
  out = StoreBigEndian(out, sign);
  out = StoreBigEndian<int16_t>(out, scale);
  for (const uint16_t digit : digits) out = StoreBigEndian(out, digit);
  return out;
}

// The last digit is filled up with zeros, by `kFiller`. It is taken apart, as the whole might then
// overflow.
template <uint32_t kFiller, typename Unsigned>
char* PutMagnitude(char* out, Unsigned magnitude, uint16_t sign, int scale) {
  constexpr uint32_t kLastBase = kNumericBase / kFiller;
  const int fraction_digits = (scale + 3) / 4;
  const auto last = static_cast<uint16_t>(magnitude % kLastBase * kFiller);
  magnitude /= kLastBase;
  // Most numbers are this short, and need no loop.
  if (const auto rest = static_cast<uint16_t>(magnitude); magnitude < kNumericBase) {
    if (rest == 0) return PutNumeric(out, std::array{last}, fraction_digits, sign, scale);
    return PutNumeric(out, std::array{rest, last}, fraction_digits, sign, scale);
  }
  std::array<uint16_t, kMaxPrecision / 4 + 2> digits;
  size_t first = digits.size() - 1;
  digits[first] = last;
  for (; magnitude != 0; magnitude /= kNumericBase) digits[--first] = magnitude % kNumericBase;
  return PutNumeric(out, std::span(digits).subspan(first), fraction_digits, sign, scale);
}

template <uint32_t kFiller>
char* PutDecimal(char* out, const ColumnView& column, int64_t row, const Field& field) {
  const auto value = column.Get<Int128>(row);
  // Its weight must be 0: before version 14 the server takes a NaN of any lower one for zero.
  if (value == kDecimalNaN) return PutNumeric(out, {}, -1, kNumericNaN, 0);
  const uint16_t sign = value < 0 ? kNumericNegative : 0;
  const auto magnitude = static_cast<UInt128>(value < 0 ? -value : value);
  if (magnitude >> 64 == 0)
    return PutMagnitude<kFiller, uint64_t>(out, magnitude, sign, field.scale);
  return PutMagnitude<kFiller>(out, magnitude, sign, field.scale);
}

Put BinaryPut(const Type& type) {
  switch (type.kind) {
    case Kind::kBoolean:
      return PutByte;
    case Kind::kInt16:
      return PutFixed<int16_t>;
    case Kind::kInt32:
    case Kind::kFloat:
      return PutFixed<int32_t>;
    case Kind::kInt64:
    case Kind::kDouble:
    case Kind::kTime:
      return PutFixed<int64_t>;
    case Kind::kDecimal:
      return std::array{PutDecimal<1>, PutDecimal<1000>, PutDecimal<100>,
                        PutDecimal<10>}[type.scale % 4];
    case Kind::kDate:
      return PutSinceEpoch<int32_t, kEpochDays>;
    case Kind::kTimestamp:
    case Kind::kInstant:
      return PutSinceEpoch<int64_t, kEpochMicros>;
    default:
      return PutBytes;
  }
}

char* PutPrinted(char* out, const ColumnView& column, int64_t row, const Field& field) {
  return field.print(out, column, row, field.scale);
}

char* PutWithOffset(char* out, const ColumnView& column, int64_t row, const Field& field) {
  out = PutPrinted(out, column, row, field);
  return IsInfinite(column.Get<int64_t>(row)) ? out : std::ranges::copy(field.suffix, out).out;
}

char* PutMoney(char* out, const ColumnView& column, int64_t row, const Field& field) {
  char* end = PutPrinted(out, column, row, field);
  std::replace(out, end, '.', field.point);
  return end;
}

// Both boolean and bit take this.
char* PutBit(char* out, const ColumnView& column, int64_t row, const Field& /*field*/) {
  *out = column.Boolean(row) ? '1' : '0';
  return out + 1;
}

constexpr bool NeedsEscape(char c) { return c == '\\' || c == '\t' || c == '\n' || c == '\r'; }

char* PutEscaped(char* out, const ColumnView& column, int64_t row, const Field& /*field*/) {
  for (const char c : column.Bytes(row)) {
    if (NeedsEscape(c)) [[unlikely]] {
      *out++ = '\\';
      *out++ = c == '\t' ? 't' : c == '\n' ? 'n' : c == '\r' ? 'r' : c;
    } else {
      *out++ = c;
    }
  }
  return out;
}

// Without a branch, so that the compiler can use vectors.
bool AnyNeedsEscape(std::string_view bytes) {
  uint8_t any = 0;
  for (const char c : bytes) any |= static_cast<uint8_t>(c == '\\' || (c >= '\t' && c <= '\r'));
  return any != 0;
}

// Only text rows carry bytea as text, so the backslash is escaped.
char* PutHex(char* out, const ColumnView& column, int64_t row, const Field& /*field*/) {
  out = std::copy_n("\\\\x", 3, out);
  for (const char c : column.Bytes(row)) {
    *out++ = "0123456789abcdef"[c >> 4 & 0xF];
    *out++ = "0123456789abcdef"[c & 0xF];
  }
  return out;
}

Field FieldFor(const SqlColumn& column, Layout layout, TimeZone zone) {
  const Kind kind = column.type.kind;
  const NativeType& native = NativeOf(column);
  Field field = {.scale = column.type.scale, .point = native.money.point};
  if (layout != Layout::kTextRows && HasBinaryForm(column)) {
    field.put = BinaryPut(column.type);
    field.element = native.id;
  } else if (HasBytes(kind)) {
    field.put = kind == Kind::kBinary ? PutHex : PutBytes;
  } else if (kind == Kind::kBoolean) {
    field.put = PutBit;
  } else {
    field.print = PrinterFor(kind);
    if (native.id == TypeId::kTimestampTz) field.suffix = "+00";
    // As in Sqoop, a time is on the job's clock on the first day of 1970.
    if (native.id == TypeId::kTimeTz) field.suffix = OffsetText(zone.ToWallClock(0));
    field.put = native.id == TypeId::kMoney ? PutMoney
                : field.suffix.empty()      ? PutPrinted
                                            : PutWithOffset;
  }
  return field;
}

class BatchEncoder final : public Encoder {
 public:
  BatchEncoder(Layout layout, std::span<const SqlColumn> columns, const TimeZone& zone)
      : layout_(layout), columns_(columns) {
    for (const SqlColumn& column : columns) fields_.push_back(FieldFor(column, layout, zone));
  }

  Status Encode(const arrow::RecordBatch& batch, std::string& out) override {
    views_.clear();
    size_t room = (batch.num_rows() + 1) * columns_.size() * kValueRoom;
    for (const SqlColumn& column : columns_) {
      const ColumnView& view = views_.emplace_back(*batch.column_data()[views_.size()]);
      if (HasBytes(column.type.kind)) room += 2 * view.AllBytes().size();
    }
    // Most of it is never touched, and so takes no memory.
    if (room > room_ || room < room_ / 4) {
      scratch_ = std::make_unique_for_overwrite<char[]>(room);
      room_ = room;
    }
    const auto encode = layout_ == Layout::kBinaryRows ? &BatchEncoder::BinaryRows
                        : layout_ == Layout::kTextRows ? &BatchEncoder::TextRows
                                                       : &BatchEncoder::Arrays;
    out.append(scratch_.get(), (this->*encode)(scratch_.get(), batch.num_rows()));
    return Status::OK();
  }

 private:
  static char* PutSized(char* out, const ColumnView& view, int64_t row, const Field& field) {
    if (view.IsNull(row)) return StoreBigEndian(out, kNullLength);
    char* end = field.put(out + sizeof(int32_t), view, row, field);
    StoreBigEndian<int32_t>(out, end - out - sizeof(int32_t));
    return end;
  }

  char* BinaryRows(char* out, int64_t rows) {
    const std::span<const Field> fields = fields_;
    const ColumnView* views = views_.data();
    for (int64_t row = 0; row < rows; ++row) {
      out = StoreBigEndian<int16_t>(out, fields.size());
      for (size_t i = 0; i < fields.size(); ++i) out = PutSized(out, views[i], row, fields[i]);
    }
    return out;
  }

  char* TextRows(char* out, int64_t rows) {
    for (size_t i = 0; i < fields_.size(); ++i) {
      if (columns_[i].type.kind != Kind::kString) continue;
      fields_[i].put = AnyNeedsEscape(views_[i].AllBytes()) ? PutEscaped : PutBytes;
    }
    const std::span<const Field> fields = fields_;
    const ColumnView* views = views_.data();
    for (int64_t row = 0; row < rows; ++row) {
      for (size_t i = 0; i < fields.size(); ++i) {
        out = views[i].IsNull(row) ? std::copy_n("\\N", 2, out)
                                   : fields[i].put(out, views[i], row, fields[i]);
        *out++ = '\t';
      }
      out[-1] = '\n';
    }
    return out;
  }

  // Each has its size in front, for SplitArrays().
  char* Arrays(char* out, int64_t rows) {
    for (size_t i = 0; i < fields_.size(); ++i) {
      char* start = std::exchange(out, out + sizeof(uint32_t));
      // One dimension, whether there are NULLs, the type, and the dimension's size and first index.
      for (const int64_t word : {int64_t{1}, int64_t{views_[i].has_nulls()},
                                 static_cast<int64_t>(fields_[i].element), rows, int64_t{1}}) {
        out = StoreBigEndian<int32_t>(out, word);
      }
      for (int64_t row = 0; row < rows; ++row) out = PutSized(out, views_[i], row, fields_[i]);
      StoreBigEndian<uint32_t>(start, out - start - sizeof(uint32_t));
    }
    return out;
  }

  Layout layout_;
  std::span<const SqlColumn> columns_;
  std::vector<Field> fields_;
  std::vector<ColumnView> views_;
  std::unique_ptr<char[]> scratch_;
  size_t room_ = 0;
};

}  // namespace

std::unique_ptr<Encoder> MakeEncoder(Layout layout, std::span<const SqlColumn> columns,
                                     const TimeZone& zone) {
  return std::make_unique<BatchEncoder>(layout, columns, zone);
}

std::vector<std::string_view> SplitArrays(std::string_view encoded) {
  std::vector<std::string_view> arrays;
  while (!encoded.empty()) {
    arrays.push_back(encoded.substr(sizeof(uint32_t), LoadBigEndian<uint32_t>(&encoded.front())));
    encoded.remove_prefix(sizeof(uint32_t) + arrays.back().size());
  }
  return arrays;
}

}  // namespace ladle::postgres

#include "sql/mysql/column_decoder.h"

#include <algorithm>
#include <limits>
#include <type_traits>
#include <utility>

#include "base/strings.h"
#include "values/constraints.h"
#include "values/datetime.h"
#include "values/decimal.h"
#include "values/numbers.h"
#include "values/rejection.h"

namespace ladle::mysql {
namespace {

// The most that ZEROFILL pads to.
constexpr size_t kMostDisplayWidth = 255;

// Zero for a value that comes after its length.
size_t FixedSize(const NativeType& type) {
  if (type.family == Family::kFloat) return sizeof(float);
  if (type.family == Family::kDouble) return sizeof(double);
  if (type.family != Family::kInteger && type.family != Family::kYear) return 0;
  return std::bit_ceil(static_cast<size_t>(type.bits / 8));
}

bool IsSentAsBytes(Family family) { return family >= Family::kText; }

Int128 WholeNumber(const NativeType& type, std::string_view value) {
  if (type.family == Family::kBit) return BitValue(type, value);
  const size_t unused_bits = 64 - 8 * value.size();
  const uint64_t high = Load<uint64_t>(value) << unused_bits;
  if (type.is_unsigned) return high >> unused_bits;
  return static_cast<int64_t>(high) >> unused_bits;
}

template <typename T>
T Floating(const NativeType& type, std::string_view bytes) {
  const T value = Load<T>(bytes);
  return type.scale ? static_cast<T>(RoundToScale(value, *type.scale)) : value;
}

// The digits of `text`, if it has at most eight bytes, no sign, and `scale` digits after a point.
// Eight bytes must be readable.
inline std::optional<uint64_t> ShortDecimal(std::string_view text, size_t scale) {
  if (text.size() > 8 || text.size() <= scale) return std::nullopt;
  // Now the last digit is in the highest byte, and each byte is a digit's value.
  uint64_t word = (Load<uint64_t>(text) ^ 0x3030303030303030) << (64 - 8 * text.size());
  if (scale > 0) {
    const size_t point = 56 - 8 * scale;
    if ((word >> point & 0xff) != ('.' ^ '0')) return std::nullopt;
    word = (word & ~uint64_t{0} << point << 8) | (word & ~(~uint64_t{0} << point)) << 8;
  }
  if (((word | (word + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0) != 0) return std::nullopt;
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  return (word * 10000 + (word >> 32)) & 0xffffffff;
}

template <typename T>
T DateOrTimestamp(int32_t days, int64_t time_micros) {
  return std::is_same_v<T, int64_t> ? days * kMicrosPerDay + time_micros : days;
}

char* PrintClock(char* out, int64_t micros, int digits) {
  if (micros < 0) *out++ = '-';
  micros = std::abs(micros);
  const int64_t seconds = micros / kMicrosPerSecond;
  out = fmt::format_to(out, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (digits == 0) return out;
  return fmt::format_to(out, ".{:06}", micros % kMicrosPerSecond) - (kMaxFractionDigits - digits);
}

}  // namespace

ColumnDecoder::ColumnDecoder(NativeType sent, const SqlColumn& column, ZeroDates zero_dates,
                             const Rules& rules)
    : sent_(std::move(sent)),
      column_(column),
      zero_dates_(zero_dates),
      rules_(rules),
      decode_(Choose()),
      builder_(column.type),
      utf8_builder_(column.type) {
  if (sent_.charset == nullptr) sent_.charset = &Charset::Utf8();
}

template <typename T>
ColumnDecoder::DecodeFunction ColumnDecoder::ChooseInteger() const {
  if (sent_.family > Family::kBit) return nullptr;
  if (FixedSize(sent_) == sizeof(T) && sent_.is_unsigned == std::is_unsigned_v<T>) {
    return &ColumnDecoder::Integers<T, T>;
  }
  if constexpr (sizeof(T) == sizeof(int64_t)) {
    if (FixedSize(sent_) == 4 && sent_.is_unsigned) return &ColumnDecoder::Integers<uint32_t, T>;
  }
  return &ColumnDecoder::WholeNumbers<T>;
}

// The server may send another width than it announced, if the rows pass through a temporary table.
ColumnDecoder::DecodeFunction ColumnDecoder::Choose() const {
  const Family family = sent_.family;
  const bool has_date =
      family == Family::kDate || family == Family::kDateTime || family == Family::kTimestamp;
  switch (column_.type.kind) {
    case Kind::kInt8:
      return ChooseInteger<int8_t>();
    case Kind::kInt16:
      return ChooseInteger<int16_t>();
    case Kind::kInt32:
      return ChooseInteger<int32_t>();
    case Kind::kInt64:
      return ChooseInteger<int64_t>();
    case Kind::kUInt64:
      return ChooseInteger<uint64_t>();
    case Kind::kFloat:
      if (family == Family::kDouble) return &ColumnDecoder::Floats<double, float>;
      return family == Family::kFloat ? &ColumnDecoder::Floats<float, float> : nullptr;
    case Kind::kDouble:
      if (family == Family::kFloat) return &ColumnDecoder::Floats<float, double>;
      return family == Family::kDouble ? &ColumnDecoder::Floats<double, double> : nullptr;
    case Kind::kDecimal:
      return family == Family::kDecimal ? &ColumnDecoder::Decimals : nullptr;
    case Kind::kDate:
      return family == Family::kDate ? &ColumnDecoder::Dates<int32_t> : nullptr;
    case Kind::kTimestamp:
    case Kind::kInstant:
      return has_date ? &ColumnDecoder::Dates<int64_t> : nullptr;
    case Kind::kTime:
      return family == Family::kTime ? &ColumnDecoder::Times : nullptr;
    default:
      return IsSentAsBytes(family) ? &ColumnDecoder::Bytes : &ColumnDecoder::Printed;
  }
}

template <typename Function>
Status ColumnDecoder::ForEachValue(const Block& block, Function decode) {
  const Block b = block;  // So that stores into the builder cannot be taken to change it.
  for (int i = 0; i < b.count; ++i) {
    if (IsSet(b.starts[i], b.null_bit)) {
      builder_.SetNull(b.first + i);
      continue;
    }
    const char* cursor = b.cursors[i];
    bool fits = false;
    [[clang::always_inline]] fits = decode(cursor, b.first + i);
    if (!fits) [[unlikely]] {
      ARROW_RETURN_NOT_OK(Unfit(b.first + i, b.cursors[i], b.end));
      builder_.SetNull(b.first + i);
    }
    b.cursors[i] = cursor;
  }
  return Status::OK();
}

template <typename Sent, typename T>
Status ColumnDecoder::Integers(const Block& block) {
  return ForEachValue(block, [this](const char*& cursor, int64_t row) {
    builder_.Set<T>(row, LoadBytes<Sent>(cursor));
    cursor += sizeof(Sent);
    return true;
  });
}

template <typename T>
Status ColumnDecoder::WholeNumbers(const Block& block) {
  return ForEachValue(block, [this, end = block.end](const char*& cursor, int64_t row) {
    const Int128 value = WholeNumber(sent_, TakeValue(cursor, end));
    builder_.Set(row, static_cast<T>(value));
    return value >= std::numeric_limits<T>::min() && value <= std::numeric_limits<T>::max();
  });
}

template <typename Sent, typename T>
Status ColumnDecoder::Floats(const Block& block) {
  return ForEachValue(block, [this](const char*& cursor, int64_t row) {
    builder_.Set(row, static_cast<T>(Floating<Sent>(sent_, {cursor, sizeof(Sent)})));
    cursor += sizeof(Sent);
    return true;
  });
}

Status ColumnDecoder::Decimals(const Block& block) {
  const int scale = column_.type.scale;
  const Int128 limit = kPowersOfTen[column_.type.precision];
  return ForEachValue(block, [=, this, end = block.end](const char*& cursor, int64_t row) {
    const std::string_view text = TakeSized(cursor, end);
    if (const std::optional<uint64_t> digits = ShortDecimal(text, scale)) {
      builder_.Set<Int128>(row, *digits);
      return *digits < limit;
    }
    const Scaled parsed = ParseDecimal(text, scale);
    builder_.Set(row, parsed.value);
    return parsed.ok() && FitsPrecision(parsed.value, column_.type.precision);
  });
}

template <typename T>
Status ColumnDecoder::Dates(const Block& block) {
  return ForEachValue(block, [this, end = block.end](const char*& cursor, int64_t row) {
    const WireDateTime value(TakeSized(cursor, end));
    const auto& [year, month, day] = value.date;
    Month& known = months_[static_cast<size_t>(year * 12 + month) % months_.size()];
    if (known.year != year || known.month != month || day < 1 || day > known.days) [[unlikely]] {
      if (year < 1 || year > 9999 || !IsOnCalendar(value.date)) return OddDate<T>(value, row);
      known = {year, month, DaysInMonth(year, month), ToDays({year, month, 1})};
    }
    builder_.Set(row, DateOrTimestamp<T>(known.first_day + day - 1, value.time_micros));
    return true;
  });
}

template <typename T>
bool ColumnDecoder::OddDate(WireDateTime value, int64_t row) {
  if (!value.is_zero()) {
    if (value.date.year > 9999 || value.date.month > 12 || value.date.day > 31) return false;
    builder_.Set<T>(row, std::is_same_v<T, int64_t>
                             ? OffCalendarTimestamp(value.date, value.time_micros)
                             : OffCalendarDate(value.date));
    return true;
  }
  if (zero_dates_ == ZeroDates::kRefuse) return false;
  ++zero_date_count_;
  if (zero_dates_ == ZeroDates::kNull) {
    builder_.SetNull(row);
  } else {
    builder_.Set(row, DateOrTimestamp<T>(kFirstDate, 0));
  }
  return true;
}

Status ColumnDecoder::Times(const Block& block) {
  return ForEachValue(block, [this, end = block.end](const char*& cursor, int64_t row) {
    builder_.Set(row, WireTime(TakeSized(cursor, end)));
    return true;
  });
}

Status ColumnDecoder::Bytes(const Block& block) {
  return ForEachValue(block, [this, end = block.end](const char*& cursor, int64_t row) {
    const std::string_view value = TakeSized(cursor, end);
    char* out = builder_.ReserveBytes(row, value.size());
    // A copy of fixed size is a few instructions, and both sides are padded for it.
    if (constexpr size_t kShort = ColumnBuilder::kPadding; value.size() <= kShort) {
      std::memcpy(out, value.data(), kShort);
    } else {
      std::memcpy(out, value.data(), value.size());
    }
    builder_.EndBytes(row, out + value.size());
    return true;
  });
}

Status ColumnDecoder::Printed(const Block& block) {
  return ForEachValue(block, [this, end = block.end](const char*& cursor, int64_t row) {
    const std::string_view value = TakeValue(cursor, end);
    char* out = builder_.ReserveBytes(row, value.size() + kMostDisplayWidth);
    builder_.EndBytes(row, Print(out, value));
    return true;
  });
}

std::string_view ColumnDecoder::TakeValue(const char*& cursor, const char* end) const {
  const size_t size = FixedSize(sent_);
  if (size == 0) return TakeSized(cursor, end);
  cursor += size;
  return {cursor - size, size};
}

char* ColumnDecoder::Print(char* out, std::string_view value) const {
  const int scale = sent_.scale.value_or(0);
  switch (sent_.family) {
    case Family::kInteger:
    case Family::kYear:
    case Family::kBit: {
      const Int128 number = WholeNumber(sent_, value);
      if (number < 0) return PrintInteger(out, static_cast<int64_t>(number));
      const bool padded = sent_.zerofill && column_.as_text;
      const size_t width = padded ? std::min<size_t>(sent_.length, kMostDisplayWidth) : 0;
      return fmt::format_to(out, "{:0{}}", static_cast<uint64_t>(number), width);
    }
    case Family::kFloat:
    case Family::kDouble: {
      const bool narrow = sent_.family == Family::kFloat;
      if (column_.type.kind != Kind::kNumeric) {
        return narrow ? PrintFloating(out, Floating<float>(sent_, value))
                      : PrintFloating(out, Floating<double>(sent_, value));
      }
      // As a dump has it, with the declared digits after the point.
      const double number = narrow ? Load<float>(value) : Load<double>(value);
      return fmt::format_to(out, "{:0{}.{}f}", number,
                            sent_.zerofill ? std::min<size_t>(sent_.length, kMostDisplayWidth) : 0,
                            scale);
    }
    case Family::kTime:
      return PrintClock(out, WireTime(value), scale);
    case Family::kDate:
    case Family::kDateTime:
    case Family::kTimestamp: {
      const auto [date, time_micros] = WireDateTime(value);
      out = fmt::format_to(out, "{:04}-{:02}-{:02}", date.year, date.month, date.day);
      return sent_.family == Family::kDate ? out
                                           : PrintClock(StoreBytes(out, ' '), time_micros, scale);
    }
    default:
      return std::ranges::copy(column_.as_text ? value : WithoutZerofill(value), out).out;
  }
}

std::string ColumnDecoder::TakeText(const char*& cursor, const char* end) const {
  const std::string_view value = TakeValue(cursor, end);
  if (column_.type.kind == Kind::kBinary) return std::string(value);
  std::string text(Charset::kMostGrowth * value.size() + kMostDisplayWidth, '\0');
  bool valid = true;
  const char* text_end = IsSentAsBytes(sent_.family)
                             ? sent_.charset->Decode(value, text.data(), valid)
                             : Print(text.data(), value);
  text.resize(text_end - text.data());
  return text;
}

Status ColumnDecoder::Unfit(int64_t row, const char* cursor, const char* end) const {
  const std::string text = TakeText(cursor, end);
  Refusal refusal{.row = row, .column = column_.name, .value = text};
  if (IsTemporal(column_.type.kind) && zero_dates_ == ZeroDates::kRefuse) {
    refusal.problem = "is a zero date";
    refusal.remedy = "remove zeroDateTimeBehavior from the URL to read it as NULL";
  } else {
    refusal.problem = fmt::format("is not the {} that the server announced", TypeName(column_));
    refusal.remedy = fmt::format("read it with --map-column-java {}=String", column_.name);
  }
  return Reject(refusal);
}

Result<ColumnData> ColumnDecoder::ToUtf8(ColumnData stored) {
  const Charset& charset = *sent_.charset;
  const ColumnView values(*stored);
  if (charset.is_utf8() ? IsAllUtf8(values)
                        : charset.extends_ascii() && IsAscii(values.AllBytes())) {
    return stored;
  }

  int64_t invalid_count = 0;
  utf8_builder_.Start(values.rows());
  for (int64_t row = 0; row < values.rows(); ++row) {
    if (values.IsNull(row)) {
      utf8_builder_.SetNull(row);
      continue;
    }
    const std::string_view value = values.Bytes(row);
    bool valid = true;
    char* out = utf8_builder_.ReserveBytes(row, Charset::kMostGrowth * value.size());
    utf8_builder_.EndBytes(row, charset.Decode(value, out, valid));
    if (valid) continue;
    if (rules_.allowed.Has(Loss::kInvalidText)) {
      ++invalid_count;
      continue;
    }
    ARROW_RETURN_NOT_OK(Reject({.row = row,
                                .column = column_.name,
                                .value = value,
                                .problem = fmt::format("is not valid {} text", charset.name()),
                                .remedy = "correct it, or read its HEX() with --query",
                                .loss = Loss::kInvalidText}));
  }
  CountAllowed(rules_, Loss::kInvalidText, column_.name, invalid_count);
  return utf8_builder_.Finish(values.rows());
}

Result<ColumnData> ColumnDecoder::Finish(int64_t rows) {
  if (const int64_t count = std::exchange(zero_date_count_, 0); count > 0) {
    const bool as_null = zero_dates_ == ZeroDates::kNull;
    rules_.summary->Count(
        column_.name, as_null ? "zero dates read as NULL" : "zero dates read as 0001-01-01", count);
  }
  ColumnData data = builder_.Finish(rows);
  if (column_.type.kind != Kind::kString || !IsSentAsBytes(sent_.family)) return data;
  return ToUtf8(std::move(data));
}

}  // namespace ladle::mysql

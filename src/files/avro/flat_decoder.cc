// Decodes a value as the type that the file gives it, and leaves the rest to a Conversion.
#include <algorithm>
#include <string>
#include <utility>

#include "base/unaligned.h"
#include "files/avro/columns.h"
#include "files/avro/decoder.h"
#include "files/java_clock.h"
#include "files/nanoseconds.h"
#include "values/conversion.h"
#include "values/padded.h"

namespace ladle::avro {
namespace {

// No database has longer numbers, and the work grows with the square.
constexpr size_t kLongestDecimalBytes = size_t{64} * 1024;

int64_t LongAt(Cell cell) {
  int64_t value = 0;
  GetLong(cell, value);
  return value;
}

std::optional<Int128> DecimalOf(std::string_view bytes) {
  Int128 value = !bytes.empty() && (bytes[0] & 0x80) != 0 ? -1 : 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i >= sizeof value && value >> 119 != value >> 127) return std::nullopt;
    value = static_cast<Int128>(static_cast<UInt128>(value) << 8 | static_cast<uint8_t>(bytes[i]));
  }
  return value == kDecimalNaN ? std::nullopt : std::optional(value);
}

// For a decimal of more than 38 digits.
std::optional<std::string> NumericOf(std::string_view bytes, int scale) {
  if (bytes.size() > kLongestDecimalBytes) return std::nullopt;
  const bool negative = !bytes.empty() && (bytes[0] & 0x80) != 0;
  std::string digits = {'\0'};  // Their values, with the last one first.
  for (size_t i = 0; i < bytes.size(); ++i) {
    int carry = static_cast<uint8_t>(negative ? ~bytes[i] : bytes[i]);
    if (negative && i + 1 == bytes.size()) ++carry;
    for (size_t at = 0; at < digits.size() || carry > 0; ++at, carry /= 10) {
      if (at == digits.size()) digits += '\0';
      carry += digits[at] * 256;
      digits[at] = static_cast<char>(carry % 10);
    }
  }
  for (char& digit : digits) digit += '0';
  std::ranges::reverse(digits);
  return ToPlainNumber(fmt::format("{}{}e-{}", negative ? "-" : "", digits, scale));
}

class FlatDecoder final : public Decoder {
 public:
  FlatDecoder(const Node& node, const Column& decoded, std::optional<JavaClock> clock,
              Conversion conversion, bool trims, const Reading& reading)
      : node_(node),
        column_(decoded),
        schema_(ToArrow(Schema{decoded})),
        builder_(clock ? Type::Of(Kind::kInt64) : decoded.type),
        clock_(std::move(clock)),
        conversion_(std::move(conversion)),
        trims_(trims),
        julian_dates_(reading.julian_dates),
        cutter_(decoded, reading.rules) {
    if (node.logical == Logical::kTimestampMillis) zone_ = reading.writer_zone;
  }

  Result<ColumnData> Decode(std::span<const Cell> cells, const char* /*end*/) override {
    builder_.Start(std::ssize(cells));
    ARROW_RETURN_NOT_OK(clock_ ? EachAs<int64_t>(cells, LongAt) : Fill(cells));
    arrow::ArrayDataVector decoded = {builder_.Finish(std::ssize(cells))};
    if (clock_) {
      ARROW_ASSIGN_OR_RAISE(decoded[0], clock_->FromNumbers(*decoded[0]));
    }
    ARROW_ASSIGN_OR_RAISE(const Batch converted, conversion_.Apply(*arrow::RecordBatch::Make(
                                                     schema_, std::ssize(cells), decoded)));
    return converted->column_data(0);
  }

 private:
  // `set(row, cell)` returns false if the value is out of range.
  template <typename SetValue>
  Status Each(std::span<const Cell> cells, SetValue set) {
    for (int64_t row = 0; row < std::ssize(cells); ++row) {
      if (cells[row] == nullptr) {
        builder_.SetNull(row);
      } else if (!set(row, cells[row])) {
        return AboutRow(row, Error("column {}: the value is beyond any {}; the file may be damaged",
                                   column_.name, ToString(column_.type)));
      }
    }
    return Status::OK();
  }

  template <typename T, typename Get>
  Status EachAs(std::span<const Cell> cells, Get get) {
    return Each(cells, [&](int64_t row, Cell cell) {
      builder_.Set(row, static_cast<T>(get(cell)));
      return true;
    });
  }

  std::string_view BytesAt(Cell cell) const {
    int64_t size = node_.size;
    if (node_.base != Base::kFixed) cell = GetLong(cell, size);
    return {cell, static_cast<size_t>(size)};
  }

  Status FillBytes(std::span<const Cell> cells) {
    if (node_.base == Base::kEnum) {
      return Each(cells, [&](int64_t row, Cell cell) {
        builder_.SetBytes(row, node_.symbols[LongAt(cell)]);
        return true;
      });
    }
    return Each(cells, [&](int64_t row, Cell cell) {
      std::string_view bytes = BytesAt(cell);
      if (trims_) bytes = bytes.substr(0, bytes.find_last_not_of(' ') + 1);
      builder_.EndBytes(row, CopyPadded<32>(builder_.ReserveBytes(row, bytes.size()), bytes));
      return true;
    });
  }

  Status FillTimes(std::span<const Cell> cells) {
    if (HasNanos(node_)) {
      ARROW_RETURN_NOT_OK(Each(cells, [&](int64_t row, Cell cell) {
        builder_.Set(row, cutter_.Cut(row, LongAt(cell)));
        return true;
      }));
      return cutter_.Report();
    }
    const bool in_millis = node_.logical == Logical::kTimeMillis ||
                           node_.logical == Logical::kTimestampMillis ||
                           node_.logical == Logical::kLocalTimestampMillis;
    const bool julian = julian_dates_ && (node_.logical == Logical::kTimestampMillis ||
                                          node_.logical == Logical::kTimestampMicros);
    return Each(cells, [&](int64_t row, Cell cell) {
      int64_t micros = 0;
      if (__builtin_mul_overflow(LongAt(cell), in_millis ? 1000 : 1, &micros)) return false;
      if (zone_) micros = zone_->ToWallClock(micros);
      builder_.Set(row, julian ? FromJulianTimestamp(micros) : micros);
      return true;
    });
  }

  Status Fill(std::span<const Cell> cells) {
    switch (column_.type.kind) {
      case Kind::kBoolean:
        return Each(cells, [&](int64_t row, Cell cell) {
          builder_.SetBoolean(row, *cell != 0);
          return true;
        });
      case Kind::kDate:
        if (julian_dates_) {
          return EachAs<int32_t>(
              cells, [](Cell cell) { return FromJulianDate(static_cast<int32_t>(LongAt(cell))); });
        }
        [[fallthrough]];
      case Kind::kInt32:
        return EachAs<int32_t>(cells, LongAt);
      case Kind::kInt64:
        return EachAs<int64_t>(cells, LongAt);
      case Kind::kFloat:
        return EachAs<float>(cells, LoadBytes<float>);
      case Kind::kDouble:
        return node_.base == Base::kFloat ? EachAs<double>(cells, LoadBytes<float>)
                                          : EachAs<double>(cells, LoadBytes<double>);
      case Kind::kDecimal:
        return Each(cells, [&](int64_t row, Cell cell) {
          const std::optional<Int128> value = DecimalOf(BytesAt(cell));
          builder_.Set(row, value.value_or(0));
          return value.has_value();
        });
      case Kind::kNumeric:
        return Each(cells, [&](int64_t row, Cell cell) {
          const std::optional<std::string> value = NumericOf(BytesAt(cell), node_.scale);
          builder_.SetBytes(row, value.value_or(""));
          return value.has_value();
        });
      case Kind::kString:
      case Kind::kBinary:
        return FillBytes(cells);
      default:
        return FillTimes(cells);
    }
  }

  const Node& node_;
  Column column_;
  std::shared_ptr<arrow::Schema> schema_;
  ColumnBuilder builder_;
  std::optional<JavaClock> clock_;
  Conversion conversion_;
  bool trims_;
  bool julian_dates_;
  NanosecondCutter cutter_;
  std::optional<TimeZone> zone_;
};

}  // namespace

Result<std::unique_ptr<Decoder>> MakeFlatDecoder(const Node& written, const Column& target,
                                                 const Reading& reading) {
  Column decoded = {.name = target.name};
  ARROW_ASSIGN_OR_RAISE(decoded.type,
                        At("column " + target.name, TypeBeside(written, target.type)));
  if (written.logical == Logical::kTimestampMillis && decoded.type.kind == Kind::kInstant &&
      reading.writer_zone) {
    decoded.type.kind = Kind::kTimestamp;
  }
  if (reading.as_hive && written.base == Base::kFloat && target.type.kind == Kind::kDouble) {
    decoded.type.kind = Kind::kDouble;
  }
  std::optional<JavaClock> clock;
  if (reading.sqoop_zone && HoldsAsMillis(written, target.type)) {
    decoded.type = Type::Of(target.type.kind);
    clock.emplace(decoded, reading.sqoop_zone, JavaClock::Unit::kMillis, reading.rules);
  }
  ARROW_ASSIGN_OR_RAISE(Conversion conversion,
                        Conversion::Make({decoded}, {target}, reading.rules));
  return std::make_unique<FlatDecoder>(written, decoded, std::move(clock), std::move(conversion),
                                       reading.as_hive && target.type.padded, reading);
}

}  // namespace ladle::avro

#include "files/parquet/column_decoder.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>
#include <fmt/ranges.h>
#include <parquet/exception.h>

#include "files/java_clock.h"
#include "files/nanoseconds.h"
#include "files/parquet/int96.h"
#include "values/datetime.h"
#include "values/decimal.h"

namespace ladle {
namespace {

using Context = ColumnDecoder::Context;
using Decoded = Result<std::unique_ptr<ColumnDecoder>>;
using Logical = parquet::LogicalType;

// `Store` puts one value into a ColumnBuilder. It may have a Report(), which is called after each
// batch.
template <typename Physical, typename Store>
class TypedDecoder final : public ColumnDecoder {
 public:
  TypedDecoder(Type type, Store store)
      : type_(std::move(type)), store_(std::move(store)), builder_(type_) {}

  const Type& type() const override { return type_; }

  Result<ColumnData> Read(parquet::ColumnReader& chunk, int64_t rows,
                          size_t enough_bytes) override {
    builder_.Start(rows);
    int64_t row = 0;
    for (size_t bytes = 0; row < rows && bytes < enough_bytes;) {
      if (next_row_ == run_rows_) Fetch(chunk, std::min(rows - row, kRunRows));
      const int64_t end = std::min(rows, row + run_rows_ - next_row_);
      const int16_t* present = present_.data() + next_row_;
      const Value* value = values_.data() + next_value_;
      for (; row < end && bytes < enough_bytes; ++row) {
        if (*present++ == 0) {
          builder_.SetNull(row);
          continue;
        }
        bytes += SizeOf(*value);
        store_(builder_, row, *value++);
      }
      next_row_ = present - present_.data();
      next_value_ = value - values_.data();
    }
    if constexpr (requires { store_.Report(); }) ARROW_RETURN_NOT_OK(store_.Report());
    return builder_.Finish(row);
  }

 private:
  using Value = Physical::c_type;
  static constexpr int64_t kRunRows = 256;

  static size_t SizeOf(const Value& value) {
    if constexpr (std::is_same_v<Value, parquet::ByteArray>) return value.len;
    return 0;
  }

  void Fetch(parquet::ColumnReader& chunk, int64_t rows) {
    int64_t count = 0;
    int16_t* repetition = nullptr;
    if (Levels* kept = levels()) {
      present_.fill(0);
      kept->repetition.resize(kept->definition.size() + rows);
      repetition = &kept->repetition[kept->definition.size()];
    }
    // libparquet answers for an empty page as for the end, and then goes on with the next.
    constexpr int kMostEmptyPages = 1000;
    run_rows_ = 0;
    for (int pages = 0; run_rows_ == 0 && pages <= kMostEmptyPages; ++pages) {
      run_rows_ = static_cast<parquet::TypedColumnReader<Physical>&>(chunk).ReadBatch(
          rows, present_.data(), repetition, values_.data(), &count);
    }
    if (run_rows_ == 0) throw parquet::ParquetException("a column has too few values");
    if (Levels* kept = levels()) {
      kept->definition.insert(kept->definition.end(), present_.begin(),
                              present_.begin() + run_rows_);
      kept->repetition.resize(kept->definition.size());
      const int16_t whole = chunk.descr()->max_definition_level();
      for (int16_t& level : present_) level = level == whole ? 1 : 0;
    }
    // A required column has no levels.
    if (count == run_rows_) present_.fill(1);
    next_row_ = next_value_ = 0;
  }

  Type type_;
  Store store_;
  ColumnBuilder builder_;
  // A run of rows from the current page, and how far it has been used.
  std::array<int16_t, kRunRows> present_{};
  std::array<Value, kRunRows> values_{};
  int64_t run_rows_ = 0;
  int64_t next_row_ = 0;
  int64_t next_value_ = 0;
};

template <typename Physical, typename Store>
Decoded Decoder(Type type, Store store) {
  return std::make_unique<TypedDecoder<Physical, Store>>(std::move(type), std::move(store));
}

// Stores `convert` of each value.
template <typename Physical, typename Convert = std::identity>
Decoded Numbers(Type type, Convert convert = {}) {
  return Decoder<Physical>(std::move(type), [convert](ColumnBuilder& out, int64_t row, auto value) {
    out.Set(row, convert(value));
  });
}

template <typename Physical, typename Convert = std::identity>
Decoded Numbers(Kind kind, Convert convert = {}) {
  return Numbers<Physical>(Type::Of(kind), convert);
}

// Calls `store` with the bytes of each value, whether they have a fixed length or not.
template <typename Store>
Decoded FromBytes(const parquet::ColumnDescriptor& stored, Type type, Store store) {
  if (stored.physical_type() == parquet::Type::BYTE_ARRAY) {
    return Decoder<parquet::ByteArrayType>(
        std::move(type), [store](ColumnBuilder& out, int64_t row, parquet::ByteArray value) {
          store(out, row, std::string_view(value));
        });
  }
  const size_t size = stored.type_length();
  return Decoder<parquet::FLBAType>(
      std::move(type), [store, size](ColumnBuilder& out, int64_t row, parquet::FLBA value) {
        store(out, row, {reinterpret_cast<const char*>(value.ptr), size});
      });
}

// Arrow's Decimal128 or Decimal256.
template <typename Decimal>
Decimal FromBigEndian(std::string_view bytes) {
  // A writer may pad a value to any length with its sign.
  while (bytes.size() > sizeof(Decimal) && bytes[0] == ((bytes[1] & 0x80) != 0 ? '\xFF' : '\0')) {
    bytes.remove_prefix(1);
  }
  PARQUET_ASSIGN_OR_THROW(const Decimal value,
                          Decimal::FromBigEndian(reinterpret_cast<const uint8_t*>(bytes.data()),
                                                 static_cast<int32_t>(bytes.size())));
  return value;
}

Decoded Decimals(const parquet::ColumnDescriptor& stored) {
  const auto& logical = static_cast<const parquet::DecimalLogicalType&>(*stored.logical_type());
  const int scale = logical.scale();
  if (logical.precision() > kMaxPrecision) {
    return FromBytes(stored, Type::Of(Kind::kNumeric),
                     [scale](ColumnBuilder& out, int64_t row, std::string_view bytes) {
                       const auto digits =
                           FromBigEndian<arrow::Decimal256>(bytes).ToIntegerString();
                       out.SetBytes(row, *ToPlainNumber(fmt::format("{}e-{}", digits, scale)));
                     });
  }
  const Type type = Type::Decimal(logical.precision(), scale);
  const auto widen = [](Int128 value) { return value; };
  switch (stored.physical_type()) {
    case parquet::Type::INT32:
      return Numbers<parquet::Int32Type>(type, widen);
    case parquet::Type::INT64:
      return Numbers<parquet::Int64Type>(type, widen);
    default:
      return FromBytes(stored, type, [](ColumnBuilder& out, int64_t row, std::string_view bytes) {
        if (bytes.empty() || bytes.size() > sizeof(int64_t)) {
          return out.Set(row, FromBigEndian<arrow::Decimal128>(bytes).native_endian_array());
        }
        // The usual widths, at a third of the cost.
        int64_t value = (bytes[0] & 0x80) != 0 ? -1 : 0;
        for (const char byte : bytes) value = value << 8 | static_cast<uint8_t>(byte);
        out.Set<Int128>(row, value);
      });
  }
}

class NanosecondStore : public NanosecondCutter {
 public:
  explicit NanosecondStore(const Context& context, std::function<int64_t(int64_t)> of_int96 = {})
      : NanosecondCutter(context.target, context.rules), of_int96_(std::move(of_int96)) {}

  void operator()(ColumnBuilder& out, int64_t row, int64_t nanos) { out.Set(row, Cut(row, nanos)); }

  void operator()(ColumnBuilder& out, int64_t row, parquet::Int96 value) {
    const int64_t days = static_cast<int32_t>(value.value[2]) - kJulianDayOf1970;
    const auto nanos = static_cast<int64_t>(uint64_t{value.value[1]} << 32 | value.value[0]);
    const int64_t micros = Saturated(Int128{days} * kMicrosPerDay + Cut(row, nanos));
    out.Set(row, of_int96_ ? of_int96_(micros) : micros);
  }

 private:
  std::function<int64_t(int64_t)> of_int96_;
};

Decoded Int96s(const Context& context) {
  const ParquetClocks& clocks = context.clocks;
  // By way of the job's own clock, the hour that it repeats would be lost.
  if (context.target.type.kind == Kind::kInstant && clocks.int96_zone &&
      clocks.int96_zone->Name() == context.rules.zone.Name()) {
    return Decoder<parquet::Int96Type>(
        Type::Of(Kind::kInstant),
        NanosecondStore(context, clocks.julian_int96 ? FromJulianTimestamp : nullptr));
  }
  return Decoder<parquet::Int96Type>(Type::Of(Kind::kTimestamp),
                                     NanosecondStore(context, clocks.Int96ToWallClock()));
}

Decoded Times(Kind kind, Logical::TimeUnit::unit unit, const Context& context) {
  if (kind == Kind::kInstant && context.clocks.julian_timestamps &&
      unit != Logical::TimeUnit::NANOS) {
    return Numbers<parquet::Int64Type>(
        kind, [factor = unit == Logical::TimeUnit::MILLIS ? 1000 : 1](Int128 value) {
          return FromJulianTimestamp(Saturated(value * factor));
        });
  }
  switch (unit) {
    case Logical::TimeUnit::MILLIS:
      if (kind == Kind::kTime) {
        return Numbers<parquet::Int32Type>(kind, [](int64_t millis) { return millis * 1000; });
      }
      return Numbers<parquet::Int64Type>(kind,
                                         [](Int128 millis) { return Saturated(millis * 1000); });
    case Logical::TimeUnit::MICROS:
      return Numbers<parquet::Int64Type>(kind, [](int64_t micros) { return Saturated(micros); });
    default:
      return Decoder<parquet::Int64Type>(Type::Of(kind), NanosecondStore(context));
  }
}

void StoreUuid(ColumnBuilder& out, int64_t row, std::string_view bytes) {
  const auto hex = [&](size_t first, size_t count) {
    const std::span part(reinterpret_cast<const uint8_t*>(bytes.data()) + first, count);
    return fmt::join(part.data(), part.data() + count, "");
  };
  out.EndBytes(row, fmt::format_to(out.ReserveBytes(row, 36), "{:02x}-{:02x}-{:02x}-{:02x}-{:02x}",
                                   hex(0, 4), hex(4, 2), hex(6, 2), hex(8, 2), hex(10, 6)));
}

class SqoopMillisDecoder final : public ColumnDecoder {
 public:
  SqoopMillisDecoder(std::unique_ptr<ColumnDecoder> numbers, const Context& context)
      : numbers_(std::move(numbers)),
        type_(Type::Of(context.target.type.kind)),
        clock_({.name = context.target.name, .type = type_}, context.clocks.millis_zone,
               JavaClock::Unit::kMillis, context.rules) {}

  const Type& type() const override { return type_; }

  Result<ColumnData> Read(parquet::ColumnReader& chunk, int64_t rows,
                          size_t enough_bytes) override {
    ARROW_ASSIGN_OR_RAISE(const ColumnData millis, numbers_->Read(chunk, rows, enough_bytes));
    return clock_.FromNumbers(*millis);
  }

 private:
  std::unique_ptr<ColumnDecoder> numbers_;
  Type type_;
  JavaClock clock_;
};

Decoded Longs(bool is_unsigned, const Context& context) {
  ARROW_ASSIGN_OR_RAISE(auto numbers,
                        Numbers<parquet::Int64Type>(is_unsigned ? Kind::kUInt64 : Kind::kInt64));
  if (!context.clocks.millis_zone || !IsTemporal(context.target.type.kind)) return numbers;
  return std::make_unique<SqoopMillisDecoder>(std::move(numbers), context);
}

// By the physical type, for the logical types that add nothing to it.
Decoded AsStored(const parquet::ColumnDescriptor& stored, const Context& context) {
  const Logical& logical = *stored.logical_type();
  const bool is_unsigned =
      logical.is_int() && !static_cast<const parquet::IntLogicalType&>(logical).is_signed();
  switch (stored.physical_type()) {
    case parquet::Type::BOOLEAN:
      return Decoder<parquet::BooleanType>(
          Type::Of(Kind::kBoolean),
          [](ColumnBuilder& out, int64_t row, bool value) { out.SetBoolean(row, value); });
    case parquet::Type::INT32:
      if (!is_unsigned) return Numbers<parquet::Int32Type>(Kind::kInt32);
      return Numbers<parquet::Int32Type>(Kind::kInt64,
                                         [](uint32_t value) { return int64_t{value}; });
    case parquet::Type::INT64:
      return Longs(is_unsigned, context);
    case parquet::Type::INT96:
      return Int96s(context);
    case parquet::Type::FLOAT:
      return Numbers<parquet::FloatType>(Kind::kFloat);
    case parquet::Type::DOUBLE:
      return Numbers<parquet::DoubleType>(Kind::kDouble);
    default:
      // Impala and old versions of Hive do not mark their text as such.
      return FromBytes(
          stored,
          Type::Of(context.target.type.kind == Kind::kBinary ? Kind::kBinary : Kind::kString),
          [](ColumnBuilder& out, int64_t row, std::string_view bytes) {
            out.SetBytes(row, bytes);
          });
  }
}

}  // namespace

Decoded ColumnDecoder::Make(const parquet::ColumnDescriptor& stored, const Context& context) {
  const Logical& logical = *stored.logical_type();
  switch (logical.type()) {
    case Logical::Type::DECIMAL:
      return Decimals(stored);
    case Logical::Type::DATE:
      return Numbers<parquet::Int32Type>(Kind::kDate, [julian = context.clocks.julian_dates](
                                                          int32_t days) {
        return days == -kDateInfinity ? kDateMinusInfinity : julian ? FromJulianDate(days) : days;
      });
    case Logical::Type::TIME:
      return Times(Kind::kTime, static_cast<const parquet::TimeLogicalType&>(logical).time_unit(),
                   context);
    case Logical::Type::TIMESTAMP: {
      const auto& timestamp = static_cast<const parquet::TimestampLogicalType&>(logical);
      return Times(timestamp.is_adjusted_to_utc() ? Kind::kInstant : Kind::kTimestamp,
                   timestamp.time_unit(), context);
    }
    case Logical::Type::FLOAT16:
      return Numbers<parquet::FLBAType>(Kind::kFloat, [](parquet::FLBA value) {
        return arrow::util::Float16::FromLittleEndian(value.ptr).ToFloat();
      });
    case Logical::Type::UUID:
      if (context.target.type.kind == Kind::kBinary) return AsStored(stored, context);
      return FromBytes(stored, Type::Of(Kind::kString), StoreUuid);
    case Logical::Type::NIL:
      if (stored.physical_type() != parquet::Type::INT32) return AsStored(stored, context);
      return Decoder<parquet::Int32Type>(
          context.target.type, [](ColumnBuilder& out, int64_t row, int32_t) { out.SetNull(row); });
    case Logical::Type::INTERVAL:
    case Logical::Type::UNDEFINED:
      return Error("the Parquet type {} is not supported; leave the column out with --columns",
                   logical.ToString());
    default:
      return AsStored(stored, context);
  }
}

}  // namespace ladle

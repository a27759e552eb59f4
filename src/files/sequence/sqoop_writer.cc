#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "files/java_clock.h"
#include "files/large_objects/reference.h"
#include "files/sequence/container.h"
#include "files/sequence/java_types.h"
#include "files/sequence/rows.h"
#include "files/writables.h"
#include "values/conversion.h"
#include "values/datetime.h"
#include "values/decimal.h"
#include "values/numbers.h"
#include "values/padded.h"
#include "values/rejection.h"

namespace ladle::sequence {
namespace {

using writables::PutVint;

// Besides its bytes, if it has any. The longest is a decimal of 38 digits.
constexpr size_t kMostValueBytes = 64;

char* PutText(char* out, std::string_view text) {
  return std::ranges::copy(text, PutVint(out, std::ssize(text))).out;
}

// A BigDecimal is its scale, and its digits as a long if that is strictly inside a long's range.
bool IsShort(Int128 digits) {
  return digits > std::numeric_limits<int64_t>::min() &&
         digits < std::numeric_limits<int64_t>::max();
}

char* PutDecimal(char* out, Int128 digits, int scale) {
  out = StoreBigEndian(StoreBigEndian<int32_t>(out, scale), IsShort(digits));
  if (IsShort(digits)) return StoreBigEndian(out, static_cast<int64_t>(digits));
  char text[kPrintRoom];
  return PutText(out, {text, PrintDecimal(text, digits, 0)});
}

char* PutNumeric(char* out, std::string_view number) {
  const size_t point = std::min(number.find('.'), number.size());
  const std::string_view fraction = number.substr(std::min(point + 1, number.size()));
  const auto scale = static_cast<int>(fraction.size());
  std::string digits = std::string(number.substr(0, point)).append(fraction);
  if (const Scaled parsed = ParseDecimal(digits, 0); parsed.ok()) {
    return PutDecimal(out, parsed.value, scale);
  }
  const size_t first = digits.starts_with('-') ? 1 : 0;
  digits.erase(first, digits.find_first_not_of('0', first) - first);
  return PutText(StoreBigEndian(StoreBigEndian<int32_t>(out, scale), false), digits);
}

char* PutTimestamp(char* out, int64_t micros) {
  const int64_t fraction = micros - FloorDivide(micros, kMicrosPerSecond) * kMicrosPerSecond;
  return StoreBigEndian(StoreBigEndian(out, FloorDivide(micros, 1000)),
                        static_cast<int32_t>(fraction * 1000));
}

class FieldEncoder {
 public:
  FieldEncoder(const Column& column, JavaType type, const Rules& rules)
      : type_(type), column_(column) {
    if (!IsTemporal(column.type.kind)) return;
    using enum JavaClock::Unit;
    clock_ = std::make_unique<JavaClock>(column, rules.zone,
                                         type == JavaType::kTimestamp ? kMicros : kMillis, rules);
  }

  // Looks at `data` until Release().
  Status Bind(ColumnData data) {
    if (clock_) {
      const auto remedy = fmt::format("keep it with --map-column-java {}=String", column_.name);
      ARROW_ASSIGN_OR_RAISE(data, clock_->ToNumbers(*data, remedy));
    }
    data_ = std::move(data);
    view_.emplace(*data_);
    return column_.type.kind == Kind::kNumeric ? CheckNumbers() : Status::OK();
  }
  void Release() { data_ = nullptr; }

  bool has_bytes() const { return HasBytes(column_.type.kind); }
  size_t BytesOf(int64_t row) const { return view_->Bytes(row).size(); }

  char* Put(char* out, int64_t row) const {
    const ColumnView& view = *view_;
    out = StoreBigEndian(out, view.IsNull(row));
    if (view.IsNull(row)) return out;
    switch (type_) {
      case JavaType::kBoolean:
        return StoreBigEndian(out, view.Boolean(row));
      case JavaType::kInteger:
      case JavaType::kFloat:
        return StoreBigEndian(out, view.Get<uint32_t>(row));
      case JavaType::kBigDecimal:
        return has_bytes() ? PutNumeric(out, view.Bytes(row))
                           : PutDecimal(out, view.Get<Int128>(row), column_.type.scale);
      case JavaType::kTimestamp:
        return PutTimestamp(out, view.Get<int64_t>(row));
      case JavaType::kString:
      case JavaType::kBytes:
        return PutBytes(out, view.Bytes(row));
      case JavaType::kBlob:
      case JavaType::kClob:
        return PutLargeObject(out, view.Bytes(row));
      default:
        return StoreBigEndian(out, view.Get<uint64_t>(row));
    }
  }

 private:
  Status CheckNumbers() const {
    for (int64_t row = 0; row < view_->rows(); ++row) {
      if (view_->IsNull(row) || view_->Bytes(row).back() <= '9') continue;
      ARROW_RETURN_NOT_OK(Reject(
          {row, column_.name, view_->Bytes(row), "is not a number, which a BigDecimal must be",
           fmt::format("keep it with --map-column-java {}=String", column_.name), std::nullopt}));
    }
    return Status::OK();
  }

  char* PutBytes(char* out, std::string_view bytes) const {
    out = column_.type.kind == Kind::kString
              ? PutVint(out, std::ssize(bytes))
              : StoreBigEndian(out, static_cast<int32_t>(bytes.size()));
    return view_->padded() ? CopyPadded<32>(out, bytes) : std::ranges::copy(bytes, out).out;
  }

  char* PutLargeObject(char* out, std::string_view bytes) const {
    const std::optional<LobReference> reference = LobReference::Parse(bytes);
    out = StoreBigEndian(out, reference.has_value());
    if (!reference) return PutBytes(out, bytes);
    out = PutText(PutText(out, kLobFileStorage), reference->path);
    return StoreBigEndian(StoreBigEndian(out, reference->offset), reference->length);
  }

  JavaType type_;
  std::optional<ColumnView> view_;
  Column column_;
  std::unique_ptr<JavaClock> clock_;
  ColumnData data_;
};

// Decimals and instants are encoded as they are.
Column Stored(const Column& column, JavaType type) {
  const bool is_kept = column.type.kind == Kind::kDecimal || column.type.kind == Kind::kInstant;
  return {.name = column.name,
          .type = is_kept ? column.type : TypeOf(type),
          .sqoop_kind = column.sqoop_kind};
}

class SqoopWriter final : public Writer {
 public:
  Status Open(const Location& file, const SequenceFile& format, Codec codec, const Schema& schema,
              const Rules& rules) {
    ARROW_ASSIGN_OR_RAISE(const std::vector<JavaType> types, JavaTypesOf(schema));
    Header header = {.key_class = std::string(kLongClass),
                     .value_class = format.class_name,
                     .metadata = {{kTypesKey, ToString(types)}},
                     .codec = codec};
    Schema stored;
    for (size_t i = 0; i < schema.size(); ++i) {
      stored.push_back(Stored(schema[i], types[i]));
      fields_.emplace_back(stored[i], types[i], rules);
      if (fields_[i].has_bytes()) with_bytes_.push_back(i);
      if (IsTemporal(stored[i].type.kind)) header.metadata[kZoneKey] = rules.zone.Name();
    }
    ARROW_ASSIGN_OR_RAISE(conversion_, Conversion::Make(schema, stored, rules));
    return ValueWriter::Open(file, header).Value(&values_);
  }

  Status Write(const arrow::RecordBatch& batch) override {
    ARROW_ASSIGN_OR_RAISE(const Batch fitted, conversion_.Apply(batch));
    for (size_t i = 0; i < fields_.size(); ++i) {
      ARROW_RETURN_NOT_OK(fields_[i].Bind(fitted->column_data()[i]));
    }
    for (int64_t row = 0; row < batch.num_rows(); ++row) {
      size_t room = fields_.size() * kMostValueBytes;
      for (const size_t i : with_bytes_) room += fields_[i].BytesOf(row);
      char* out = values_.Reserve(room);
      for (const FieldEncoder& field : fields_) out = field.Put(out, row);
      ARROW_RETURN_NOT_OK(values_.Add(out));
    }
    for (FieldEncoder& field : fields_) field.Release();
    return Status::OK();
  }

  Result<Receipt> Finish() override { return values_.Finish(); }

 private:
  Conversion conversion_;
  std::vector<FieldEncoder> fields_;
  std::vector<size_t> with_bytes_;
  ValueWriter values_;
};

}  // namespace

Result<std::unique_ptr<Writer>> OpenWriter(const Location& file, const SequenceFile& format,
                                           Codec codec, const Schema& schema, const Rules& rules) {
  auto writer = std::make_unique<SqoopWriter>();
  ARROW_RETURN_NOT_OK(writer->Open(file, format, codec, schema, rules));
  return writer;
}

}  // namespace ladle::sequence

#include "files/orc/decoder.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include <arrow/array.h>
#include <arrow/array/util.h>
#include <arrow/type.h>
#include <orc/Exceptions.hh>

#include "base/characters.h"
#include "files/java_clock.h"
#include "files/nanoseconds.h"
#include "values/conversion.h"
#include "values/datetime.h"
#include "values/rejection.h"
#include "values/storage.h"
#include "values/unread.h"

namespace ladle::orc_file {
namespace {

using Vector = orc::ColumnVectorBatch;

constexpr int64_t kMostOffset = std::numeric_limits<int32_t>::max();

struct Flat {
  Type type;
  Decoder decode;
};

// `set(builder, row)` sets each row that is not NULL.
template <typename Set>
ColumnData Build(const Vector& vector, ColumnBuilder& builder, Set set) {
  const auto rows = static_cast<int64_t>(vector.numElements);
  const char* const present = vector.hasNulls ? vector.notNull.data() : nullptr;
  builder.Start(rows);
  for (int64_t row = 0; row < rows; ++row) {
    present == nullptr || present[row] != 0 ? set(builder, row) : builder.SetNull(row);
  }
  return builder.Finish(rows);
}

// `get(vector, row)` gives a value as the type stores it.
template <typename Typed, typename Get>
Flat EachValue(const Type& type, Get get) {
  return {type, [get, builder = ColumnBuilder(type)](const Vector& vector) mutable {
            const auto& typed = static_cast<const Typed&>(vector);
            return Build(vector, builder, [&](ColumnBuilder& out, int64_t row) {
              if constexpr (std::is_same_v<decltype(get(typed, row)), bool>) {
                out.SetBoolean(row, get(typed, row));
              } else {
                out.Set(row, get(typed, row));
              }
            });
          }};
}

template <typename Narrow>
Narrow Narrowed(int64_t value) {
  if (!std::in_range<Narrow>(value)) throw orc::ParseError("a number is too large for its type");
  return static_cast<Narrow>(value);
}

template <Kind kKind>
Flat Numbers() {
  using Typed = std::conditional_t<IsFloating(kKind), orc::DoubleVectorBatch, orc::LongVectorBatch>;
  return EachValue<Typed>(Type::Of(kKind), [](const Typed& vector, int64_t row) {
    if constexpr (IsInteger(kKind)) return Narrowed<Storage<kKind>>(vector.data[row]);
    return static_cast<Storage<kKind>>(vector.data[row]);
  });
}

Flat Decimals(const orc::Type& stored) {
  constexpr uint64_t kMostNarrowDigits = 18;
  const uint64_t precision = stored.getPrecision();
  if (precision > kMaxPrecision || (precision > 0 && stored.getScale() > precision)) {
    throw orc::ParseError("there is no type " + stored.toString());
  }
  const Type type = precision == 0 ? Type::Decimal(kMaxPrecision, kUndeclaredScale)
                                   : Type::Decimal(precision, stored.getScale());
  if (precision > 0 && precision <= kMostNarrowDigits) {
    return EachValue<orc::Decimal64VectorBatch>(
        type, [](const auto& vector, int64_t row) { return Int128{vector.values[row]}; });
  }
  return EachValue<orc::Decimal128VectorBatch>(type, [](const auto& vector, int64_t row) {
    return Int128{vector.values[row].getHighBits()} << 64 | vector.values[row].getLowBits();
  });
}

Flat Dates(bool julian) {
  return EachValue<orc::LongVectorBatch>(Type::Of(Kind::kDate),
                                         [julian](const auto& vector, int64_t row) {
                                           const auto days = Narrowed<int32_t>(vector.data[row]);
                                           return julian ? FromJulianDate(days) : days;
                                         });
}

// liborc has already turned the writer's zone into the wall-clock time.
Flat Timestamps(Kind kind, const Column& target, const Reading& reading) {
  return {Type::Of(kind),
          [julian = reading.julian, cutter = NanosecondCutter(target, reading.rules),
           builder =
               ColumnBuilder(Type::Of(kind))](const Vector& vector) mutable -> Result<ColumnData> {
            const auto& times = static_cast<const orc::TimestampVectorBatch&>(vector);
            ColumnData data = Build(vector, builder, [&](ColumnBuilder& out, int64_t row) {
              const int64_t micros = Saturated(Int128{times.data[row]} * kMicrosPerSecond +
                                               cutter.Cut(row, times.nanoseconds[row]));
              out.Set(row, julian ? FromJulianTimestamp(micros) : micros);
            });
            ARROW_RETURN_NOT_OK(cutter.Report());
            return data;
          }};
}

// Lengths that are wrong could still add up to the size of their bytes.
void CheckLengths(const orc::StringVectorBatch& texts) {
  int64_t total = 0;
  for (uint64_t row = 0; row < texts.numElements; ++row) {
    if (texts.hasNulls && texts.notNull[row] == 0) continue;
    if (texts.length[row] < 0 || texts.length[row] > kMostOffset - total) {
      throw orc::ParseError("a text has an impossible length");
    }
    total += texts.length[row];
  }
}

// A char(n) is stored with its padding, and travels without.
Flat Texts(const orc::Type& stored, const Column& target, const Reading& reading) {
  const bool cuts = reading.as_hive && target.type.kind == Kind::kString;
  const Type type =
      cuts ? target.type
           : Type::Of(target.type.kind == Kind::kBinary ? Kind::kBinary : Kind::kString);
  return {type, [type, name = target.name, summary = reading.rules.summary,
                 is_padded = stored.getKind() == orc::CHAR || type.padded,
                 builder = ColumnBuilder(type)](const Vector& vector) mutable {
            const auto& texts = static_cast<const orc::StringVectorBatch&>(vector);
            CheckLengths(texts);
            int64_t cut = 0;
            ColumnData data = Build(vector, builder, [&](ColumnBuilder& out, int64_t row) {
              std::string_view text(texts.data[row], texts.length[row]);
              if (is_padded) text = WithoutTrailingSpaces(text);
              if (type.length > 0 && FirstCharacters(text, type.length).size() < text.size()) {
                text = FirstCharacters(text, type.length);
                if (type.padded) text = WithoutTrailingSpaces(text);
                ++cut;
              }
              out.SetBytes(row, text);
            });
            if (cut == 0) return data;
            summary->Count(name, "values cut to fit " + ToString(type), cut);
            Unread::NoteCut({.name = name, .type = type});
            return data;
          }};
}

std::optional<Flat> AsStored(const orc::Type& stored, const Column& target,
                             const Reading& reading) {
  switch (stored.getKind()) {
    case orc::BOOLEAN:
      return Numbers<Kind::kBoolean>();
    case orc::BYTE:
      return Numbers<Kind::kInt8>();
    case orc::SHORT:
      return Numbers<Kind::kInt16>();
    case orc::INT:
      return Numbers<Kind::kInt32>();
    case orc::LONG:
      return Numbers<Kind::kInt64>();
    case orc::FLOAT:
      return Numbers<Kind::kFloat>();
    case orc::DOUBLE:
      return Numbers<Kind::kDouble>();
    case orc::DECIMAL:
      return Decimals(stored);
    case orc::DATE:
      return Dates(reading.julian);
    case orc::TIMESTAMP:
      return Timestamps(Kind::kTimestamp, target, reading);
    case orc::TIMESTAMP_INSTANT:
      return Timestamps(Kind::kInstant, target, reading);
    case orc::STRING:
    case orc::VARCHAR:
    case orc::CHAR:
    case orc::BINARY:
      return Texts(stored, target, reading);
    default:
      return std::nullopt;
  }
}

Result<Decoder> Converting(Flat flat, const Column& target, const Reading& reading) {
  const Schema decoded = {{.name = target.name, .type = flat.type}};
  // A query counts on a decimal's precision.
  const bool trusts = reading.as_hive && target.type.kind != Kind::kDecimal;
  ARROW_ASSIGN_OR_RAISE(Conversion conversion, Conversion::Make(decoded, {target}, reading.rules,
                                                                trusts ? Conversion::kChangedColumns
                                                                       : Conversion::kAllColumns));
  return [decode = std::move(flat.decode), conversion = std::move(conversion),
          schema = ToArrow(decoded)](const Vector& vector) mutable -> Result<ColumnData> {
    ARROW_ASSIGN_OR_RAISE(const ColumnData data, decode(vector));
    ARROW_ASSIGN_OR_RAISE(const Batch converted, conversion.Apply(*arrow::RecordBatch::Make(
                                                     schema, data->length, {data})));
    return converted->column_data(0);
  };
}

// A nested column that still lacks its parts.
ColumnData Shell(const Vector& vector, const std::shared_ptr<arrow::DataType>& type) {
  ColumnBuilder builder(Type::Of(Kind::kBoolean));
  const ColumnData marks = Build(vector, builder, [](ColumnBuilder& /*out*/, int64_t /*row*/) {});
  return arrow::ArrayData::Make(type, marks->length, {marks->buffers[0]});
}

Column PartOf(const Column& target, size_t child) {
  const bool is_key = target.type.kind == Kind::kMap && child == 0;
  return {.name = target.name, .type = target.type.children[child].type, .nullable = !is_key};
}

template <typename Typed>
Result<Decoder> Items(const orc::Type& stored, const Column& target, const Reading& reading) {
  std::vector<Decoder> parts;
  for (size_t i = 0; i < target.type.children.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(parts.emplace_back(),
                          MakeDecoder(*stored.getSubtype(i), PartOf(target, i), reading));
  }
  return [parts, type = ToArrow(target.type)](const Vector& vector) -> Result<ColumnData> {
    const auto& typed = static_cast<const Typed&>(vector);
    const std::span starts(typed.offsets.data(), vector.numElements + 1);
    if (!std::ranges::is_sorted(starts) || starts.back() > kMostOffset) {
      throw orc::ParseError("a list has an impossible length");
    }
    const auto owner = [&](int64_t item) {
      return std::ranges::upper_bound(starts, item) - starts.begin() - 1;
    };
    const auto decode = [&](const Decoder& part, const Vector& from) {
      return Within({.outer_row = owner}, [&] { return part(from); });
    };
    ARROW_ASSIGN_OR_RAISE(ColumnData items, decode(parts.back(), *typed.elements));
    if constexpr (std::is_same_v<Typed, orc::MapVectorBatch>) {
      ARROW_ASSIGN_OR_RAISE(const ColumnData keys, decode(parts.front(), *typed.keys));
      items =
          arrow::ArrayData::Make(type->field(0)->type(), keys->length, {nullptr}, {keys, items}, 0);
    }
    ColumnData data = Shell(vector, type);
    data->buffers.push_back(
        arrow::Buffer::FromVector(std::vector<int32_t>(starts.begin(), starts.end())));
    data->child_data = {items};
    return data;
  };
}

Result<Decoder> Fields(const orc::Type& stored, const Column& target, const Reading& reading) {
  const Schema names = FieldsOf(stored);
  Unread::NoteOthers(names, target.type.children);
  std::vector<std::pair<std::optional<size_t>, Decoder>> parts;
  for (size_t i = 0; i < target.type.children.size(); ++i) {
    const Column& field = target.type.children[i];
    auto& [index, decode] = parts.emplace_back(FindColumn(names, field.name), AllNull(field.type));
    if (index) {
      ARROW_ASSIGN_OR_RAISE(decode,
                            MakeDecoder(*stored.getSubtype(*index), PartOf(target, i), reading));
    } else {
      reading.rules.summary->Note(fmt::format(
          "Column {}: some files lack its field {}, and give NULL", target.name, field.name));
    }
  }
  return [parts, type = ToArrow(target.type)](const Vector& vector) -> Result<ColumnData> {
    const auto& fields = static_cast<const orc::StructVectorBatch&>(vector).fields;
    ColumnData data = Shell(vector, type);
    for (const auto& [index, decode] : parts) {
      ARROW_ASSIGN_OR_RAISE(data->child_data.emplace_back(),
                            decode(index ? *fields[*index] : vector));
    }
    return data;
  };
}

}  // namespace

Result<Decoder> MakeDecoder(const orc::Type& stored, const Column& target, const Reading& reading) {
  // Without the key, liborc would give the masked values in its place.
  if (stored.hasAttributeKey("encrypt"))
    return Error("column {} is encrypted, which Ladle cannot read; leave it out", target.name);
  const Kind kind = target.type.kind;
  if (kind == Kind::kStruct && stored.getKind() == orc::STRUCT)
    return Fields(stored, target, reading);
  if (kind == Kind::kList && stored.getKind() == orc::LIST) {
    return Items<orc::ListVectorBatch>(stored, target, reading);
  }
  if (kind == Kind::kMap && stored.getKind() == orc::MAP) {
    return Items<orc::MapVectorBatch>(stored, target, reading);
  }
  if (std::optional<Flat> flat = AsStored(stored, target, reading)) {
    Result<Decoder> decoder = Converting(std::move(*flat), target, reading);
    if (decoder.ok()) return decoder;
  }
  return Error("column {} is stored as {}, which cannot be read as {}; {}", target.name,
               stored.toString(), TypeName(target),
               reading.as_hive ? "correct the table's type" : "leave it out with --columns");
}

Decoder AllNull(const Type& type) {
  return [arrow_type = ToArrow(type)](const Vector& vector) -> Result<ColumnData> {
    ARROW_ASSIGN_OR_RAISE(const auto nulls, arrow::MakeArrayOfNull(arrow_type, vector.numElements));
    return nulls->data();
  };
}

std::optional<Type> FlatTypeOf(const orc::Type& stored) {
  const Kind wanted = stored.getKind() == orc::BINARY ? Kind::kBinary : Kind::kString;
  const std::optional<Flat> flat = AsStored(stored, {.type = Type::Of(wanted)}, {});
  return flat ? std::optional(flat->type) : std::nullopt;
}

Schema FieldsOf(const orc::Type& stored) {
  Schema fields(stored.getSubtypeCount());
  for (size_t i = 0; i < fields.size(); ++i) fields[i].name = stored.getFieldName(i);
  return fields;
}

std::optional<Type> TypeOf(const orc::Type& stored) {
  const orc::TypeKind kind = stored.getKind();
  if (kind != orc::STRUCT && kind != orc::LIST && kind != orc::MAP) return FlatTypeOf(stored);
  Schema parts = kind == orc::STRUCT ? FieldsOf(stored) : Schema(stored.getSubtypeCount());
  for (size_t i = 0; i < parts.size(); ++i) {
    std::optional<Type> part = TypeOf(*stored.getSubtype(i));
    if (!part) return std::nullopt;
    parts[i].type = std::move(*part);
  }
  if (kind == orc::STRUCT) return Type::Struct(std::move(parts));
  return kind == orc::MAP ? Type::Map(parts[0].type, parts[1].type) : Type::List(parts[0].type);
}

}  // namespace ladle::orc_file

#include "files/avro/encoder.h"

#include <algorithm>
#include <utility>

#include "base/unaligned.h"
#include "files/avro/columns.h"
#include "files/avro/encoding.h"
#include "values/datetime.h"
#include "values/padded.h"
#include "values/printer.h"
#include "values/rejection.h"

namespace ladle::avro {
namespace {

// A tag, and then a decimal with its size, or the two counts of an array.
constexpr size_t kMostValueBytes = 2 + sizeof(Int128);

bool IsTimestamp(Kind kind) { return kind == Kind::kTimestamp || kind == Kind::kInstant; }

}  // namespace

Result<Encoder> Encoder::Make(const Node& node, const Column& column, const Rules& rules) {
  const Type& type = column.type;
  ARROW_ASSIGN_OR_RAISE(const Type stored, At("column " + column.name, TypeBeside(node, type)));
  if ((type.kind != stored.kind && !(IsTimestamp(type.kind) && IsTimestamp(stored.kind))) ||
      type.children.size() != stored.children.size() || type.kind == Kind::kNumeric) {
    return Error("column {}: {} cannot be written to an Avro field of {}", column.name,
                 TypeName(column), ToString(stored));
  }
  Encoder encoder(node, column, rules);
  encoder.value_tag_ = node.value_tag;
  // In the order of Base.
  constexpr Form kForms[] = {Form::kNull,  Form::kBoolean, Form::kInt,   Form::kLong,
                             Form::kFloat, Form::kDouble,  Form::kBytes, Form::kBytes,
                             Form::kFixed, Form::kEnum,    Form::kItems, Form::kItems,
                             Form::kRecord};
  const bool in_millis =
      node.logical == Logical::kTimestampMillis || node.logical == Logical::kLocalTimestampMillis;
  encoder.form_ = type.kind == Kind::kDecimal           ? Form::kDecimal
                  : type.kind == Kind::kTime            ? Form::kTime
                  : IsTimestamp(type.kind) && in_millis ? Form::kMillis
                                                        : kForms[static_cast<size_t>(node.base)];
  static const Node key_node = {.base = Base::kString};
  for (size_t i = 0; i < type.children.size(); ++i) {
    const Node& part = node.base != Base::kMap ? *node.parts[i].node
                       : i == 0                ? key_node
                                               : *node.parts[0].node;
    Column child = type.children[i];
    if (node.base != Base::kRecord) child.name = column.name;
    ARROW_ASSIGN_OR_RAISE(Encoder made, Make(part, child, rules));
    encoder.parts_.push_back(std::move(made));
  }
  return encoder;
}

size_t Encoder::Bind(const arrow::ArrayData& data) {
  view_.emplace(data);
  size_t bytes = data.length * kMostValueBytes;
  if (form_ == Form::kDecimal) bytes += data.length * node_->size;
  if (HasBytes(column_.type.kind) && data.length > 0) bytes += view_->AllBytes().size();
  // Arrow keeps a map as a list of structs.
  const arrow::ArrayData& holder = node_->base == Base::kMap ? *data.child_data[0] : data;
  first_part_ = node_->base == Base::kArray ? 0 : holder.offset;
  for (size_t i = 0; i < parts_.size(); ++i) bytes += parts_[i].Bind(*holder.child_data[i]);
  return bytes;
}

[[gnu::always_inline]] inline char* Encoder::PutValue(char* out, int64_t row, Verdict& verdict) {
  const ColumnView& view = *view_;
  if (view.IsNull(row) && form_ != Form::kNull) {
    *out++ = static_cast<char>(node_->null_tag);
    if (node_->null_tag != Node::kNoTag) return out;
    return Refused(row, "is not allowed by the Avro schema",
                   R"(give it a value, or make its type a union with "null")", verdict);
  }
  *out = static_cast<char>(value_tag_);
  out += value_tag_ == Node::kNoTag ? 0 : 1;
  if (form_ == Form::kBytes) {
    const std::string_view bytes = view.Bytes(row);
    out = PutLong(out, std::ssize(bytes));
    return view.padded() ? CopyPadded<32>(out, bytes) : std::ranges::copy(bytes, out).out;
  }
  if (form_ == Form::kLong) return PutLong(out, view.Get<int64_t>(row));
  if (form_ == Form::kInt) return PutLong(out, view.Get<int32_t>(row));
  if (form_ == Form::kDouble) return StoreBytes(out, view.Get<double>(row));
  return PutRareValue(out, row, verdict);
}

char* Encoder::Put(char* out, int64_t row, Verdict& verdict) { return PutValue(out, row, verdict); }

char* Encoder::PutRareValue(char* out, int64_t row, Verdict& verdict) {
  const ColumnView& view = *view_;
  switch (form_) {
    case Form::kRecord:
      row += first_part_;
      for (Encoder& field : parts_) {
        out = field.PutValue(out, row, verdict);
        if (out == nullptr) break;
      }
      return out;
    case Form::kItems:
      return PutItems(out, row, verdict);
    case Form::kBoolean:
      *out = view.Boolean(row) ? 1 : 0;
      return out + 1;
    case Form::kFloat:
      return StoreBytes(out, view.Get<float>(row));
    case Form::kDecimal: {
      const auto value = view.Get<Int128>(row);
      const int size = DecimalBytes(value);
      if (node_->base == Base::kBytes) return PutDecimal(PutLong(out, size), value, size);
      if (size <= node_->size) return PutDecimal(out, value, node_->size);
      return Refused(row, "does not fit its fixed Avro type", "raise that type's size", verdict);
    }
    case Form::kTime:
    case Form::kMillis:
      return PutTime(out, row, verdict);
    case Form::kFixed:
      if (std::ssize(view.Bytes(row)) == node_->size) {
        return std::ranges::copy(view.Bytes(row), out).out;
      }
      return Refused(row, fmt::format("has not the {} bytes of its fixed Avro type", node_->size),
                     "correct it", verdict);
    case Form::kEnum: {
      const auto symbol = std::ranges::find(node_->symbols, view.Bytes(row));
      if (symbol != node_->symbols.end()) return PutLong(out, symbol - node_->symbols.begin());
      return Refused(row, "is not a symbol of its Avro enum", "add it to the schema", verdict);
    }
    default:
      return out;
  }
}

char* Encoder::PutTime(char* out, int64_t row, Verdict& verdict) {
  const auto micros = view_->Get<int64_t>(row);
  if (form_ == Form::kTime && !IsOrdinaryTime(micros)) {
    return Refused(row, "is not a time of day, as Avro's times must be",
                   fmt::format("keep it with --map-column-java {}=String", column_.name), verdict);
  }
  if (node_->logical == Logical::kTimeMicros) return PutLong(out, micros);
  if (micros % 1000 != 0) {
    if (!rules_->allowed.Has(Loss::kFractions)) {
      return Refused(row, "is finer than the milliseconds of its Avro type",
                     "store it as Parquet or as a string", verdict, Loss::kFractions);
    }
    CountAllowed(*rules_, Loss::kFractions, column_.name, 1);
  }
  return PutLong(out, FloorDivide(micros, 1000));
}

char* Encoder::PutItems(char* out, int64_t row, Verdict& verdict) {
  const int32_t* offsets = view_->offsets() + row;
  if (offsets[1] > offsets[0]) out = PutLong(out, offsets[1] - offsets[0]);
  for (int64_t item = offsets[0]; item < offsets[1]; ++item) {
    for (Encoder& part : parts_) {
      out = part.Put(out, first_part_ + item, verdict);
      if (out == nullptr) return nullptr;
    }
  }
  return PutLong(out, 0);
}

char* Encoder::Refused(int64_t row, std::string problem, std::string remedy, Verdict& verdict,
                       std::optional<Loss> loss) const {
  std::optional<std::string> value;
  if (!view_->IsNull(row)) value = ValueText(column_.type, *view_, row);
  verdict.refusal =
      Reject({verdict.row, column_.name, value, std::move(problem), std::move(remedy), loss});
  return nullptr;
}

}  // namespace ladle::avro

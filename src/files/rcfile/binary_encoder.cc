#include <string>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "files/nested_columns.h"
#include "files/rcfile/binary_values.h"
#include "files/serde/scalars.h"
#include "files/writables.h"
#include "values/constraints.h"
#include "values/datetime.h"
#include "values/decimal.h"

namespace ladle::rcfile {
namespace {

using writables::AppendInt;
using writables::AppendVint;

template <typename T>
void AppendFixed(std::string& out, T value) {
  char bytes[sizeof value];
  out.append(bytes, StoreBigEndian(bytes, value));
}

void AppendTimestamp(std::string& out, int64_t micros) {
  const int64_t seconds = FloorDivide(micros, kMicrosPerSecond);
  const int64_t nanos = ReverseNanos((micros - seconds * kMicrosPerSecond) * 1000);
  const int64_t high = FloorDivide(seconds, kHasMore);
  const bool has_more = nanos != 0 || high != 0;
  AppendFixed(out, (static_cast<uint32_t>(seconds) & ~kHasMore) | (has_more ? kHasMore : 0));
  if (has_more) AppendVint(out, high == 0 ? nanos : ~nanos);
  if (high != 0) AppendVint(out, high);
}

void AppendDecimal(std::string& out, Int128 value, int scale) {
  for (; scale > 0 && value % 10 == 0; --scale) value /= 10;
  int size = 1;
  while (value >> (8 * size - 1) != (value < 0 ? -1 : 0)) ++size;
  AppendVint(out, scale);
  AppendVint(out, size);
  while (size-- > 0) out += static_cast<char>(value >> (8 * size));
}

// Looks at one column of a batch, or a part of one. Its type must outlive it.
class Values {
 public:
  Values(const Type& type, ColumnData data) : type_(type), data_(std::move(data)), view_(*data_) {
    if (!IsNested(type.kind)) return;
    Elements elements = ElementsOf(*data_, type.kind);
    offsets_ = std::move(elements.offsets);
    for (size_t i = 0; i < type.children.size(); ++i)
      parts_.emplace_back(type.children[i].type, elements.children[i]);
  }

  bool IsNull(int64_t row) const { return view_.IsNull(row); }

  // Without its size.
  void Append(int64_t row, std::string& out) const {
    switch (type_.kind) {
      case Kind::kBoolean:
        return out.push_back(view_.Boolean(row) ? 1 : 0);
      case Kind::kInt8:
        return out.push_back(view_.Get<char>(row));
      case Kind::kInt16:
        return AppendFixed(out, view_.Get<int16_t>(row));
      case Kind::kInt32:
      case Kind::kDate:
        return AppendVint(out, view_.Get<int32_t>(row));
      case Kind::kInt64:
        return AppendVint(out, view_.Get<int64_t>(row));
      case Kind::kFloat:
        return AppendFixed(out, view_.Get<int32_t>(row));
      case Kind::kDouble:
        return AppendFixed(out, view_.Get<int64_t>(row));
      case Kind::kDecimal:
        return AppendDecimal(out, view_.Get<Int128>(row), type_.scale);
      case Kind::kTimestamp:
        return AppendTimestamp(out, view_.Get<int64_t>(row));
      case Kind::kStruct:
        return AppendFields(row, out);
      case Kind::kList:
      case Kind::kMap:
        return AppendElements(row, out);
      default:
        out.append(view_.Bytes(row)).append(Padding(row), ' ');
    }
  }

 private:
  size_t Padding(int64_t row) const {
    if (!type_.padded) return 0;
    return std::max<int64_t>(type_.length - static_cast<int64_t>(CountCharacters(view_.Bytes(row))),
                             0);
  }

  // Sets its bit in the bytes from `bits` on, unless it is NULL.
  void AppendPart(int64_t row, size_t bits, size_t bit, std::string& out) const {
    if (IsNull(row)) return;
    out[bits + bit / 8] = static_cast<char>(out[bits + bit / 8] | 1 << bit % 8);
    const size_t start = out.size();
    if (HasBytes(type_.kind))
      AppendVint(out, static_cast<int64_t>(view_.Bytes(row).size() + Padding(row)));
    if (IsNested(type_.kind)) AppendInt(out, 0);
    Append(row, out);
    if (IsNested(type_.kind))
      StoreBigEndian(&out[start], static_cast<int32_t>(out.size() - start - sizeof(int32_t)));
  }

  void AppendFields(int64_t row, std::string& out) const {
    size_t bits = 0;
    for (size_t i = 0; i < parts_.size(); ++i) {
      if (i % 8 == 0) {
        bits = out.size();
        out += '\0';
      }
      parts_[i].AppendPart(row, bits, i % 8, out);
    }
  }

  void AppendElements(int64_t row, std::string& out) const {
    const size_t count = offsets_[row + 1] - offsets_[row];
    AppendVint(out, static_cast<int64_t>(count));
    const size_t bits = out.size();
    out.append((count * parts_.size() + 7) / 8, '\0');
    size_t bit = 0;
    for (int64_t element = offsets_[row]; element < offsets_[row + 1]; ++element) {
      for (const Values& part : parts_) part.AppendPart(element, bits, bit++, out);
    }
  }

  const Type& type_;
  ColumnData data_;
  ColumnView view_;
  std::vector<int32_t> offsets_;
  std::vector<Values> parts_;
};

}  // namespace

Status EncodeBinary(const Column& column, const ColumnData& data, const Rules& rules,
                    text::Cells cells, text::Scratch& scratch) {
  ARROW_ASSIGN_OR_RAISE(const ColumnData checked, Constrain(data, column, rules));
  const Values values(column.type, checked);
  const bool is_plain_string = column.type == Type::Of(Kind::kString);
  std::string field;
  for (int64_t row = 0; row < std::ssize(cells); ++row) {
    cells[row] = {};
    if (values.IsNull(row)) continue;
    field.clear();
    values.Append(row, field);
    if (field.empty() && is_plain_string) field = kEmptyString;
    if (field.empty()) {
      ARROW_RETURN_NOT_OK(serde::RejectUnlessAllowed(
          {row, column.name, "", "would read back as NULL",
           "declare the column as string, or store it as ORC", Loss::kNullMarker},
          rules));
    }
    cells[row] = scratch.Copy(field);
  }
  return Status::OK();
}

}  // namespace ladle::rcfile

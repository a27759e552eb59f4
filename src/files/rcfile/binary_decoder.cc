#include <optional>
#include <utility>

#include "files/rcfile/binary_values.h"
#include "files/serde/cell_tree.h"
#include "files/serde/scalars.h"
#include "files/writables.h"
#include "values/datetime.h"
#include "values/storage.h"
#include "values/unread.h"

namespace ladle::rcfile {
namespace {

using serde::CellTree;
using writables::TakeFixed;
using writables::TakeRun;
using writables::TakeVint;

Status Unreadable(int64_t row, const Column& column) {
  return AboutRow(row, Error("column {}: the field is not {} as LazyBinaryColumnarSerDe writes it; "
                             "check the table's types, and whether its SerDe is ColumnarSerDe",
                             column.name, TypeName(column)));
}

// Each takes a value from the front of `bytes`, and gives nothing if there is none.

std::optional<int64_t> TakeNanos(std::string_view& bytes, int64_t& seconds) {
  const std::optional<uint32_t> first = TakeFixed<uint32_t>(bytes);
  if (!first) return std::nullopt;
  seconds = *first & ~kHasMore;
  if ((*first & kHasMore) == 0) return 0;
  const std::optional<int64_t> nanos = TakeVint(bytes);
  if (!nanos || *nanos >= 0) return nanos ? std::optional(ReverseNanos(*nanos)) : nanos;
  const std::optional<int64_t> high = TakeVint(bytes);
  if (!high || !std::in_range<int16_t>(*high)) return std::nullopt;
  seconds += *high * kHasMore;
  return ReverseNanos(~*nanos);
}

std::optional<Scaled> TakeDecimal(std::string_view& bytes, int scale) {
  const std::optional<int64_t> own_scale = TakeVint(bytes);
  const std::optional<std::string_view> digits = writables::TakeText(bytes);
  if (!digits || digits->empty() || digits->size() > sizeof(Int128) || own_scale < 0 ||
      own_scale > kMaxPrecision) {
    return std::nullopt;
  }
  UInt128 value = static_cast<int8_t>(digits->front()) < 0 ? ~UInt128{0} : 0;
  for (const char byte : *digits) value = value << 8 | static_cast<uint8_t>(byte);
  if (!FitsPrecision(static_cast<Int128>(value), kMaxPrecision))
    return Scaled{.outcome = Scaled::kTooLarge};
  return Rescale(static_cast<Int128>(value), static_cast<int>(*own_scale), scale);
}

// The bytes of a flat value inside a nested one.
std::optional<std::string_view> TakeFlat(std::string_view& bytes, Kind kind) {
  if (HasBytes(kind)) return writables::TakeText(bytes);
  const char* const begin = bytes.begin();
  int64_t seconds = 0;
  const bool is_there = kind == Kind::kBoolean || kind == Kind::kInt8
                            ? TakeRun(bytes, 1).has_value()
                        : kind == Kind::kInt16     ? TakeRun(bytes, 2).has_value()
                        : kind == Kind::kFloat     ? TakeRun(bytes, 4).has_value()
                        : kind == Kind::kDouble    ? TakeRun(bytes, 8).has_value()
                        : kind == Kind::kDecimal   ? TakeDecimal(bytes, 0).has_value()
                        : kind == Kind::kTimestamp ? TakeNanos(bytes, seconds).has_value()
                                                   : TakeVint(bytes).has_value();
  return is_there ? std::optional(std::string_view(begin, bytes.begin())) : std::nullopt;
}

class FixedDecoder final : public text::ColumnDecoder {
 public:
  FixedDecoder(const Column& column, const Rules& rules)
      : column_(column), summary_(rules.summary), builder_(column.type) {}

  Result<ColumnData> Decode(text::Cells cells, bool /*is_plain*/, text::Scratch&) override {
    builder_.Start(std::ssize(cells));
    ARROW_RETURN_NOT_OK(VisitFixed(column_.type.kind, [&]<Kind kKind>() {
      for (int64_t row = 0; row < std::ssize(cells); ++row) {
        std::string_view bytes = cells[row];
        if (text::IsNull(bytes)) {
          builder_.SetNull(row);
        } else if (!Store<kKind>(row, bytes) || !bytes.empty()) {
          return Unreadable(row, column_);
        }
      }
      return Status::OK();
    }));
    const std::string type = ToString(column_.type);
    if (unfit_ > 0) Unread::Note({}, "values in the column {} that are not {}", column_.name, type);
    if (cut_ > 0) Unread::NoteCut(column_);
    summary_->Count(column_.name, "fields read as NULL because they are not " + type,
                    std::exchange(unfit_, 0));
    summary_->Count(column_.name, "fields cut to fit " + type, std::exchange(cut_, 0));
    return builder_.Finish(std::ssize(cells));
  }

 private:
  template <typename T>
  void StoreIf(bool fits, int64_t row, T value) {
    fits ? builder_.Set(row, value) : builder_.SetNull(row);
    if (!fits) ++unfit_;
  }

  template <Kind kKind>
  bool Store(int64_t row, std::string_view& bytes) {
    using T = Storage<kKind>;
    if constexpr (kKind == Kind::kBoolean) {
      const std::optional<uint8_t> byte = TakeFixed<uint8_t>(bytes);
      builder_.SetBoolean(row, byte == 1);
      return byte.has_value() && *byte <= 1;
    } else if constexpr (kKind == Kind::kInt8 || kKind == Kind::kInt16 || IsFloating(kKind)) {
      using Bits = std::conditional_t<kKind == Kind::kDouble, int64_t,
                                      std::conditional_t<kKind == Kind::kFloat, int32_t, T>>;
      const std::optional<Bits> bits = TakeFixed<Bits>(bytes);
      builder_.Set(row, bits.value_or(0));
      return bits.has_value();
    } else if constexpr (kKind == Kind::kDecimal) {
      const std::optional<Scaled> scaled = TakeDecimal(bytes, column_.type.scale);
      if (!scaled) return false;
      StoreIf(scaled->ok() && FitsPrecision(scaled->value, column_.type.precision), row,
              scaled->value);
      return true;
    } else if constexpr (kKind == Kind::kTimestamp) {
      int64_t seconds = 0;
      const std::optional<int64_t> nanos = TakeNanos(bytes, seconds);
      if (!nanos) return false;
      if (*nanos % 1000 != 0) ++cut_;
      const bool fits = IsOrdinaryDate(static_cast<int32_t>(FloorDivide(seconds, 86'400)));
      StoreIf(fits, row, fits ? seconds * kMicrosPerSecond + *nanos / 1000 : 0);
      return true;
    } else {
      const std::optional<int64_t> value = TakeVint(bytes);
      if (!value || !std::in_range<T>(*value)) return false;
      const auto own = static_cast<T>(*value);
      StoreIf(kKind != Kind::kDate || IsOrdinaryDate(own), row, own);
      return true;
    }
  }

  Column column_;
  std::shared_ptr<Summary> summary_;
  ColumnBuilder builder_;
  int64_t unfit_ = 0;
  int64_t cut_ = 0;
};

bool TakeNested(std::string_view bytes, CellTree& tree);

bool TakePart(std::string_view& bytes, bool is_present, CellTree& tree) {
  if (!is_present) {
    tree.AddNull();
    return true;
  }
  const bool is_nested = IsNested(tree.kind());
  const auto own = is_nested ? writables::TakeBytes(bytes) : TakeFlat(bytes, tree.kind());
  if (own && !is_nested) tree.AddFlat(*own);
  return own && (!is_nested || TakeNested(*own, tree));
}

bool TakeNested(std::string_view bytes, CellTree& tree) {
  std::vector<CellTree>& parts = tree.children();
  const auto has_bit = [](char byte, size_t i) { return (byte >> i % 8 & 1) != 0; };
  if (tree.kind() == Kind::kStruct) {
    // A struct may have gained fields since, or lost some.
    char bits = 0;
    for (size_t i = 0; i < parts.size(); ++i) {
      if (i % 8 == 0) bits = TakeFixed<char>(bytes).value_or(0);
      if (!TakePart(bytes, has_bit(bits, i), parts[i])) return false;
    }
  } else {
    const int64_t elements = TakeVint(bytes).value_or(-1);
    if (!std::in_range<uint32_t>(elements)) return false;
    const size_t count = elements * parts.size();
    const std::optional<std::string_view> bits = TakeRun(bytes, (count + 7) / 8);
    for (size_t i = 0; bits && i < count; ++i) {
      if (!TakePart(bytes, has_bit((*bits)[i / 8], i), parts[i % parts.size()])) return false;
    }
    if (!bits || !bytes.empty()) return false;
  }
  tree.EndNested();
  return true;
}

class BinaryDecoder final : public text::ColumnDecoder {
 public:
  explicit BinaryDecoder(CellTree tree) : tree_(std::move(tree)) {}

  Result<ColumnData> Decode(text::Cells cells, bool /*is_plain*/, text::Scratch& scratch) override {
    const bool is_string = tree_.kind() == Kind::kString;
    for (const std::string_view& cell : cells) {
      if (cell.empty()) {
        tree_.AddNull();
      } else if (!IsNested(tree_.kind())) {
        tree_.AddFlat(is_string && cell == kEmptyString ? cell.substr(0, 0) : cell);
      } else if (!TakeNested(cell, tree_)) {
        return Unreadable(&cell - cells.data(), tree_.column());
      }
    }
    return tree_.Finish(scratch);
  }

 private:
  CellTree tree_;
};

}  // namespace

Result<std::unique_ptr<text::ColumnDecoder>> MakeBinaryDecoder(const Column& column,
                                                               const Rules& rules) {
  const auto make_leaf = [&](const Column& flat) -> Result<std::unique_ptr<text::ColumnDecoder>> {
    if (HasBytes(flat.type.kind)) return serde::MakeScalarDecoder(flat, HiveText(), rules);
    return std::make_unique<FixedDecoder>(flat, rules);
  };
  ARROW_ASSIGN_OR_RAISE(CellTree tree, CellTree::Make(column, make_leaf));
  return std::make_unique<BinaryDecoder>(std::move(tree));
}

}  // namespace ladle::rcfile

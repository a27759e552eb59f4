#include "values/constraints.h"

#include <algorithm>

#include <unicode/unistr.h>

#include "base/strings.h"
#include "values/datetime.h"
#include "values/decimal.h"
#include "values/outcome.h"
#include "values/printer.h"
#include "values/rejection.h"

namespace ladle {
namespace {

// Without a branch or a look at validity, so that the compiler can use vectors.
template <typename Predicate>
bool AllRows(const ColumnView& view, Predicate holds) {
  unsigned all = 1;
  for (int64_t row = 0; row < view.rows(); ++row) all &= static_cast<unsigned>(holds(row));
  return all != 0;
}

// Rejects each value for which `fits` fails.
template <typename Predicate>
Status CheckFit(const ColumnView& view, const Column& column, const Tally& tally, Outcome otherwise,
                Predicate fits) {
  if (AllRows(view, fits)) return Status::OK();
  for (int64_t row = 0; row < view.rows(); ++row) {
    if (!view.IsNull(row) && !fits(row)) {
      ARROW_RETURN_NOT_OK(tally.Reject(otherwise, row, ValueText(column.type, view, row)));
    }
  }
  return Status::OK();
}

Status CheckLength(const ColumnView& view, const Column& column, const Tally& tally) {
  const auto limit = static_cast<size_t>(column.type.length);
  const auto few_bytes = [&](int64_t row) { return view.Bytes(row).size() <= limit; };
  if (limit == 0 || AllRows(view, few_bytes)) return Status::OK();
  return CheckFit(view, column, tally, Outcome::kTooLong, [&](int64_t row) {
    return few_bytes(row) ||
           (column.type.kind == Kind::kString && CountCharacters(view.Bytes(row)) <= limit);
  });
}

Result<ColumnData> MendText(const ColumnView& view, const Column& column, Tally& tally) {
  ColumnBuilder mended(column.type);
  mended.Start(view.rows());
  for (int64_t row = 0; row < view.rows(); ++row) {
    const std::string_view value = view.Bytes(row);
    if (view.IsNull(row)) {
      mended.SetNull(row);
    } else if (IsUtf8(value)) {
      mended.SetBytes(row, value);
    } else if (tally.Accept(Outcome::kInvalidText)) {
      std::string replaced;
      mended.SetBytes(row, icu::UnicodeString::fromUTF8(value).toUTF8String(replaced));
    } else {
      ARROW_RETURN_NOT_OK(tally.Reject(Outcome::kInvalidText, row, value));
      mended.SetNull(row);
    }
  }
  return mended.Finish(view.rows());
}

// The values that are on no calendar lie just above minus infinity.
template <typename T>
bool IsRealOrInfinite(T value) {
  return value == std::numeric_limits<T>::min() || value > std::numeric_limits<T>::min() / 2;
}

template <typename T, bool (*kIsOrdinary)(T), std::optional<T> (*kBend)(T)>
Result<ColumnData> MendDates(const ColumnData& data, const Column& column, Tally& tally) {
  const ColumnView view(*data);
  if (AllRows(view, [&](int64_t row) { return kIsOrdinary(view.Get<T>(row)); })) return data;
  ColumnBuilder mended(column.type);
  mended.Start(view.rows());
  for (int64_t row = 0; row < view.rows(); ++row) {
    std::optional<T> value = view.IsNull(row) ? std::nullopt : std::optional(view.Get<T>(row));
    if (value && !kIsOrdinary(*value) && !(column.takes_odd_values && IsRealOrInfinite(*value))) {
      if (!tally.Accept(Outcome::kOddDate)) {
        ARROW_RETURN_NOT_OK(
            tally.Reject(Outcome::kOddDate, row, ValueText(column.type, view, row)));
      }
      value = kBend(*value);
    }
    value ? mended.Set(row, *value) : mended.SetNull(row);
  }
  return mended.Finish(view.rows());
}

Result<ColumnData> ConstrainValues(ColumnData data, const Column& column, Tally& tally) {
  const ColumnView view(*data);
  switch (column.type.kind) {
    case Kind::kDecimal:
      ARROW_RETURN_NOT_OK(CheckFit(view, column, tally, Outcome::kOutOfRange, [&](int64_t row) {
        const auto value = view.Get<Int128>(row);
        return FitsPrecision(value, column.type.precision) ||
               (value == kDecimalNaN && column.takes_odd_values);
      }));
      return data;
    case Kind::kString:
      if (!IsAllUtf8(view)) {
        ARROW_ASSIGN_OR_RAISE(data, MendText(view, column, tally));
      }
      [[fallthrough]];
    case Kind::kBinary:
      ARROW_RETURN_NOT_OK(CheckLength(ColumnView(*data), column, tally));
      return data;
    case Kind::kDate:
      return MendDates<int32_t, IsOrdinaryDate, BendDate>(data, column, tally);
    case Kind::kTimestamp:
    case Kind::kInstant:
      return MendDates<int64_t, IsOrdinaryTimestamp, BendTimestamp>(data, column, tally);
    default:
      return data;
  }
}

Result<ColumnData> ConstrainParts(const arrow::ArrayData& data, const Column& column,
                                  const Rules& rules) {
  const Type& type = column.type;
  ColumnData result = data.Copy();
  const RowContext parts = {[&](int64_t row) { return RowOfPart(data, type.kind, row); }};
  for (size_t i = 0; i < result->child_data.size(); ++i) {
    // Arrow keeps a map as a list of structs.
    const Column part = {
        .name = column.name,
        .type = type.kind == Kind::kMap ? Type::Struct(type.children) : type.children[i].type};
    ARROW_ASSIGN_OR_RAISE(result->child_data[i], Within(parts, [&] {
                            return Constrain(result->child_data[i], part, rules);
                          }));
  }
  return result;
}

}  // namespace

int64_t RowOfPart(const arrow::ArrayData& data, Kind kind, int64_t part_row) {
  if (kind == Kind::kStruct) return part_row - data.offset;
  const auto* ends = data.GetValues<int32_t>(1) + 1;
  return std::upper_bound(ends, ends + data.length, part_row) - ends;
}

bool IsAllUtf8(const ColumnView& view) {
  const std::string_view all = view.AllBytes();
  if (IsAscii(all)) return true;
  // Two halves of one character must not pass because they lie side by side.
  return IsUtf8(all) && AllRows(view, [&](int64_t row) {
           const std::string_view value = view.Bytes(row);
           return value.empty() || (value[0] & 0xC0) != 0x80;
         });
}

Result<ColumnData> Constrain(const ColumnData& data, const Column& column, const Rules& rules) {
  if (data->length == 0) return data;
  if (IsNested(column.type.kind)) return ConstrainParts(*data, column, rules);
  Tally tally(column, rules);
  ARROW_ASSIGN_OR_RAISE(ColumnData result, ConstrainValues(data, column, tally));
  if (const ColumnView view(*result); !column.nullable && view.has_nulls()) {
    for (int64_t row = 0; row < view.rows(); ++row) {
      if (view.IsNull(row)) ARROW_RETURN_NOT_OK(tally.Reject(Outcome::kIsNull, row, std::nullopt));
    }
  }
  tally.Report();
  return result;
}

}  // namespace ladle

#include "hbase/cell_printer.h"

#include <arrow/type.h>

#include "values/datetime.h"
#include "values/numbers.h"
#include "values/printer.h"

namespace ladle::hbase {

using Manner = PutSpec::Manner;

Result<CellPrinter> CellPrinter::Make(const Column& column, Manner manner, const Rules& rules) {
  CellPrinter printer;
  printer.type_ = column.type;
  printer.manner_ = manner;
  const Kind kind = column.type.kind;
  // This also refuses the odd dates that Sqoop would bend.
  if (manner == Manner::kSqoop && IsTemporal(kind) && kind != Kind::kTime) {
    printer.type_ = Type::Of(kind == Kind::kDate ? Kind::kDate : Kind::kTimestamp);
    ARROW_ASSIGN_OR_RAISE(
        printer.to_wall_clock_,
        Conversion::Make({column}, {{.name = column.name, .type = printer.type_}}, rules));
  }
  return printer;
}

template <typename PrintOne>
void CellPrinter::PrintEach(const ColumnView& view, size_t room, PrintOne print) {
  char* out = texts_.Extend(room + 1);
  for (int64_t row = 0; row < view.rows(); ++row) {
    if (view.IsNull(row)) continue;
    const char* const begin = std::exchange(out, print(out, row));
    cells_[row] = {begin, out};
  }
}

Result<std::span<const std::string_view>> CellPrinter::Print(const ColumnData& data) {
  cells_.assign(data->length, {});
  texts_.Truncate(0);
  if (type_.kind == Kind::kNull) return cells_;
  ColumnData values = data;
  if (to_wall_clock_) {
    const Batch batch = arrow::RecordBatch::Make(arrow::schema({arrow::field("", data->type)}),
                                                 data->length, arrow::ArrayDataVector{data});
    ARROW_ASSIGN_OR_RAISE(const Batch converted, to_wall_clock_->Apply(*batch));
    values = converted->column_data(0);
  }

  const ColumnView view(*values);
  const bool is_sqoops = manner_ == Manner::kSqoop;
  if (type_.kind == Kind::kBinary && is_sqoops) {
    PrintEach(view, 3 * view.AllBytes().size(),
              [&](char* out, int64_t row) { return PrintHexPairs(out, view.Bytes(row)); });
  } else if (HasBytes(type_.kind)) {
    for (int64_t row = 0; row < view.rows(); ++row) {
      if (!view.IsNull(row)) cells_[row] = view.Bytes(row).empty() ? "" : view.Bytes(row);
    }
  } else if (!is_sqoops && (type_.kind == Kind::kTimestamp || type_.kind == Kind::kInstant)) {
    constexpr std::string_view kUtc = "+00:00";
    PrintEach(view, cells_.size() * (kPrintRoom + kUtc.size()), [&](char* out, int64_t row) {
      const auto micros = view.Get<int64_t>(row);
      out = PrintTimestamp(out, micros);
      const bool has_offset = type_.kind == Kind::kInstant && IsOrdinaryTimestamp(micros);
      return has_offset ? std::ranges::copy(kUtc, out).out : out;
    });
  } else {
    PrintColumn(texts_.Extend(cells_.size() * kPrintRoom), type_, view, cells_);
  }
  return cells_;
}

}  // namespace ladle::hbase

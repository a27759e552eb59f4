#include "hive/functions/printing.h"

#include <algorithm>
#include <vector>

#include "base/strings.h"
#include "hive/functions/intervals.h"
#include "hive/functions/json.h"
#include "hive/functions/text_forms.h"
#include "values/batch.h"
#include "values/numbers.h"
#include "values/printer.h"

namespace ladle::hive {
namespace {

// Inside a nested value Hive prints something like JSON.
enum class Place { kColumn, kConstantColumn, kNested };

template <Interval kCounts>
char* PrintIntervalOf(char* out, const ColumnView& column, int64_t row, int /*scale*/) {
  return PrintInterval(out, column.Get<int64_t>(row), kCounts);
}

class ValuePrinter {
 public:
  ValuePrinter(const Type& type, const arrow::ArrayData& data, Place place)
      : type_(type), data_(data), place_(place) {
    if (!IsNested(type.kind)) {
      if (type.kind != Kind::kNull) view_.emplace(data);
      if (type.kind != Kind::kNull && !HasBytes(type.kind)) print_ = PrinterOf(type, place);
      return;
    }
    const arrow::ArrayData& parent = type.kind == Kind::kMap ? *data.child_data[0] : data;
    first_child_row_ = type.kind == Kind::kList ? 0 : parent.offset;
    for (size_t i = 0; i < type.children.size(); ++i) {
      children_.emplace_back(type.children[i].type, *parent.child_data[i], Place::kNested);
    }
  }

  bool IsNull(int64_t row) const {
    return view_ ? view_->IsNull(row) : type_.kind == Kind::kNull || data_.IsNull(row);
  }

  void Append(int64_t row, std::string& out) const {
    if (IsNull(row)) {
      out += place_ == Place::kNested ? "null" : "NULL";
    } else if (print_ != nullptr) {
      const bool is_quoted =
          place_ == Place::kNested && (type_.kind == Kind::kDate || type_.kind == Kind::kTimestamp);
      char room[kPrintRoom];
      if (is_quoted) out += '"';
      out.append(room, print_(room, *view_, row, type_.scale));
      if (is_quoted) out += '"';
    } else if (view_) {
      AppendBytes(view_->Bytes(row), out);
    } else if (type_.kind == Kind::kStruct) {
      AppendStruct(row, out);
    } else {
      AppendItems(row, out);
    }
  }

 private:
  static PrintFunction PrinterOf(const Type& type, Place place) {
    const Kind kind = type.kind;
    if (IntervalOf(type) == Interval::kMonths) return PrintIntervalOf<Interval::kMonths>;
    if (IntervalOf(type) == Interval::kMicroseconds)
      return PrintIntervalOf<Interval::kMicroseconds>;
    if (kind == Kind::kDate) {
      return [](char* out, const ColumnView& column, int64_t row, int) {
        return PrintAnyDate(out, column.Get<int32_t>(row));
      };
    }
    if (kind == Kind::kTimestamp) {
      return [](char* out, const ColumnView& column, int64_t row, int) {
        return PrintAnyTimestamp(out, column.Get<int64_t>(row));
      };
    }
    if (kind == Kind::kDecimal && place != Place::kColumn) {
      return [](char* out, const ColumnView& column, int64_t row, int scale) {
        return PrintTrimmedDecimal(out, column.Get<Int128>(row), scale);
      };
    }
    return PrinterFor(kind);
  }

  void AppendBytes(std::string_view bytes, std::string& out) const {
    const bool is_quoted = place_ == Place::kNested && type_.kind == Kind::kString;
    if (is_quoted) {
      out += '"';
      AppendJsonEscaped(bytes, out);
    } else {
      out += bytes;
    }
    if (type_.padded) {
      const auto length = static_cast<size_t>(type_.length);
      out.append(length - std::min(length, CountCharacters(bytes)), ' ');
    }
    if (is_quoted) out += '"';
  }

  void AppendStruct(int64_t row, std::string& out) const {
    out += '{';
    for (size_t i = 0; i < children_.size(); ++i) {
      out.append(i == 0 ? "\"" : ",\"").append(type_.children[i].name).append("\":");
      children_[i].Append(first_child_row_ + row, out);
    }
    out += '}';
  }

  void AppendItems(int64_t row, std::string& out) const {
    const auto* offsets = data_.GetValues<int32_t>(1);
    const bool is_map = type_.kind == Kind::kMap;
    out += is_map ? '{' : '[';
    for (int64_t item = offsets[row]; item < offsets[row + 1]; ++item) {
      if (item != offsets[row]) out += ',';
      children_[0].Append(first_child_row_ + item, out);
      if (is_map) children_[1].Append(first_child_row_ + item, out += ':');
    }
    out += is_map ? '}' : ']';
  }

  const Type& type_;
  const arrow::ArrayData& data_;
  Place place_;
  std::optional<ColumnView> view_;
  PrintFunction print_ = nullptr;
  int64_t first_child_row_ = 0;
  std::vector<ValuePrinter> children_;
};

}  // namespace

void PrintRows(const Schema& schema, const arrow::RecordBatch& batch, std::string& out,
               const std::vector<bool>& constants) {
  std::vector<ValuePrinter> printers;
  printers.reserve(schema.size());
  for (size_t i = 0; i < schema.size(); ++i) {
    const bool is_constant = i < constants.size() && constants[i];
    printers.emplace_back(schema[i].type, *batch.column_data()[i],
                          is_constant ? Place::kConstantColumn : Place::kColumn);
  }
  for (int64_t row = 0; row < batch.num_rows(); ++row) {
    for (size_t i = 0; i < printers.size(); ++i) {
      if (i > 0) out += '\t';
      printers[i].Append(row, out);
    }
    out += '\n';
  }
}

void PrintCells(const Type& type, const arrow::ArrayData& column, bool is_constant,
                const std::function<void(std::optional<std::string_view>)>& take) {
  const ValuePrinter printer(type, column, is_constant ? Place::kConstantColumn : Place::kColumn);
  std::string text;
  for (int64_t row = 0; row < column.length; ++row) {
    text.clear();
    printer.Append(row, text);
    take(printer.IsNull(row) ? std::nullopt : std::optional<std::string_view>(text));
  }
}

}  // namespace ladle::hive

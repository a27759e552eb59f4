#include "cli/hive/table_printer.h"

#include <algorithm>
#include <cwchar>
#include <utility>

#include <fmt/format.h>

#include "hive/functions/printing.h"

namespace ladle::hive_cli {
namespace {

constexpr size_t kMostHeldRows = 1000;
constexpr size_t kMostHeldBytes = size_t{4} << 20;
// A longer value sticks out, and leaves the other rows as they are.
constexpr size_t kWidestColumn = 120;

// These would make a terminal show the rest of the line in another order.
bool SetsDirection(wchar_t c) {
  return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

std::string Escaped(wchar_t c) {
  if (c == '\t') return "\\t";
  if (c == '\n') return "\\n";
  if (c == '\r') return "\\r";
  const auto code = std::char_traits<wchar_t>::to_int_type(c);
  return code < 0x80 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{{{:x}}}", code);
}

}  // namespace

TablePrinter::TablePrinter(Schema columns, std::vector<bool> constants)
    : columns_(std::move(columns)), constants_(std::move(constants)) {
  constants_.resize(columns_.size());
  for (const Column& column : columns_) header_.push_back(CellOf(column.name));
}

TablePrinter::Cell TablePrinter::CellOf(std::string_view value) {
  Cell cell;
  while (!value.empty()) {
    wchar_t c = 0;
    std::mbstate_t state = {};
    size_t size = std::max<size_t>(std::mbrtowc(&c, value.data(), value.size(), &state), 1);
    std::string escaped;
    if (size > value.size()) {
      size = 1;
      escaped = fmt::format("\\x{:02x}", static_cast<unsigned char>(value[0]));
    } else if (c == 0 || wcwidth(c) < 0 || SetsDirection(c)) {
      escaped = Escaped(c);
    }
    cell.text += escaped.empty() ? value.substr(0, size) : escaped;
    cell.width += escaped.empty() ? wcwidth(c) : escaped.size();
    value.remove_prefix(size);
  }
  return cell;
}

void TablePrinter::Add(const arrow::RecordBatch& batch, std::string& out) {
  const size_t count = columns_.size();
  const size_t first = held_.size();
  held_.resize(first + (batch.num_rows() * count));
  for (size_t i = 0; i < count; ++i) {
    size_t next = first + i;
    hive::PrintCells(columns_[i].type, *batch.column_data()[i], constants_[i],
                     [&](std::optional<std::string_view> value) {
                       held_[next] = CellOf(value.value_or("NULL"));
                       held_bytes_ += held_[next].text.size();
                       next += count;
                     });
  }
  if (held_.size() >= kMostHeldRows * count || held_bytes_ >= kMostHeldBytes) AppendHeld(out);
}

void TablePrinter::Finish(std::string& out) {
  AppendHeld(out);
  AppendRule(out);
}

void TablePrinter::AppendHeld(std::string& out) {
  const size_t count = columns_.size();
  std::vector<size_t> widths = widths_;
  while (widths.size() < count) widths.push_back(header_[widths.size()].width);
  for (size_t i = 0; i < held_.size(); ++i) {
    if (held_[i].width <= kWidestColumn)
      widths[i % count] = std::max(widths[i % count], held_[i].width);
  }
  if (widths != widths_) {
    widths_ = std::move(widths);
    AppendRule(out);
    AppendLine(header_.data(), out);
    AppendRule(out);
  }
  for (size_t first = 0; first < held_.size(); first += count) AppendLine(&held_[first], out);
  held_.clear();
  held_bytes_ = 0;
}

void TablePrinter::AppendLine(const Cell* cells, std::string& out) const {
  for (size_t i = 0; i < columns_.size(); ++i) {
    const size_t spare = widths_[i] - std::min(widths_[i], cells[i].width);
    const size_t before = IsNumber(columns_[i].type.kind) ? spare : 0;
    out.append("| ").append(before, ' ').append(cells[i].text).append(spare - before + 1, ' ');
  }
  out += "|\n";
}

void TablePrinter::AppendRule(std::string& out) const {
  for (const size_t width : widths_) out.append("+").append(width + 2, '-');
  out += "+\n";
}

}  // namespace ladle::hive_cli

#include "dataset/cell_parser.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "dataset/moments.h"
#include "values/digits.h"
#include "values/numbers.h"
#include "values/rejection.h"

namespace ladle::dataset {
namespace {

bool IsIso(std::string_view text, Kind kind) {
  constexpr size_t kDateBytes = 10;
  constexpr size_t kTimestampBytes = 19;
  if (text.size() < kDateBytes || text[4] != '-' || text[7] != '-') return false;
  if (text.size() == kDateBytes) return true;
  if (text.size() < kTimestampBytes || text[13] != ':' || text[16] != ':') return false;
  text.remove_prefix(kTimestampBytes);
  text.remove_prefix(std::min(text.find_first_not_of(".0123456789"), text.size()));
  return text.empty() || (kind == Kind::kInstant && (text == "Z" || text == "+00"));
}

char* PrintClock(char* out, const ClockTime& time) {
  out = fmt::format_to(out, "{:02}:{:02}:{:02}", time.hour, time.minute, time.second);
  return time.nanos == 0 ? out : fmt::format_to(out, ".{:09}", time.nanos);
}

}  // namespace

CellParser::CellParser(const Column& column, bool decimal_comma, FindOrder find_order,
                       const Rules& rules)
    : column_(column),
      decimal_comma_(decimal_comma),
      find_order_(std::move(find_order)),
      parser_(column, rules, ColumnParser::kApplyOffsets) {}

Result<ColumnData> CellParser::Parse(text::Cells cells) {
  const Kind kind = column_.type.kind;
  if (kind == Kind::kString || kind == Kind::kBinary) return parser_.Parse(cells, /*padded=*/true);
  scratch_.Clear();
  const bool is_dated = IsTemporal(kind) && kind != Kind::kTime;
  // MySQL's booleans are such numbers.
  const bool respells_numbers = IsNumber(kind) && (decimal_comma_ || kind == Kind::kInt8);
  for (std::string_view& cell : cells) {
    if (cell.empty() || (cell[0] == ' ' && Trim(cell).empty())) {
      cell = {};
    } else if (is_dated) {
      if (!IsIso(cell, kind)) ARROW_RETURN_NOT_OK(RespellMoment(cell).Value(&cell));
    } else if (kind == Kind::kTime) {
      cell = RespellClock(cell);
    } else if (respells_numbers) {
      ARROW_ASSIGN_OR_RAISE(cell, RespellNumber(cell, &cell - cells.data()));
    }
  }
  return parser_.Parse(cells, /*padded=*/true);
}

Result<std::string_view> CellParser::RespellMoment(std::string_view text) {
  const std::optional<Moment> moment = ReadMoment(Trim(text));
  if (!moment) return text;
  if (moment->needs_order && !order_) {
    ARROW_ASSIGN_OR_RAISE(order_, find_order_());
  }
  const CivilDate date = moment->DateIn(order_.value_or(DateOrder::kUnknown));
  if (!IsOnCalendar(date)) return text;
  char* out = scratch_.Reserve(2 * kPrintRoom);
  const int offset = moment->offset_minutes.value_or(0);
  out = fmt::format_to(out, "{:04}-{:02}-{:02}", date.year, date.month, date.day);
  if (moment->time) out = PrintClock(fmt::format_to(out, " "), *moment->time);
  if (moment->offset_minutes && column_.type.kind != Kind::kDate) {
    out = fmt::format_to(out, "{}{:02}:{:02}", offset < 0 ? '-' : '+', std::abs(offset) / 60,
                         std::abs(offset) % 60);
  }
  return scratch_.Keep(out);
}

std::string_view CellParser::RespellClock(std::string_view text) {
  const std::optional<ClockTime> time = ReadClock(Trim(text));
  return time ? scratch_.Keep(PrintClock(scratch_.Reserve(kPrintRoom), *time)) : text;
}

Result<std::string_view> CellParser::RespellNumber(std::string_view text, int64_t row) {
  if (column_.type.kind == Kind::kInt8 && !IsDigit(text[0])) {
    if (EqualsIgnoringCase(text, "true")) return scratch_.Copy("1");
    if (EqualsIgnoringCase(text, "false")) return scratch_.Copy("0");
  }
  if (!decimal_comma_) return text;
  if (text.find('.') != text.npos) {
    ARROW_RETURN_NOT_OK(Reject({.row = row,
                                .column = column_.name,
                                .value = text,
                                .problem = "has a point, though --decimal-comma is given",
                                .remedy = "write it without marks between the thousands"}));
    return std::string_view();
  }
  char* out = scratch_.Reserve(text.size());
  return scratch_.Keep(std::ranges::replace_copy(text, out, ',', '.').out);
}

}  // namespace ladle::dataset

#include "values/spelling.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "values/datetime.h"
#include "values/decimal.h"
#include "values/digits.h"
#include "values/exact_time.h"
#include "values/numbers.h"
#include "values/printer.h"

namespace ladle {
namespace {

// Adds the text of a value that is not NULL.
using SpellValue = std::function<void(const ColumnView& column, int64_t row, std::string& out)>;

// Cells whose texts are made one after the other.
class CellTexts {
 public:
  template <typename IsNull, typename Add>
  Cells Make(int64_t rows, const IsNull& is_null, const Add& add) {
    text_.clear();
    ends_.resize(rows);
    cells_.resize(rows);
    for (int64_t row = 0; row < rows; ++row) {
      if (!is_null(row)) add(row, text_);
      ends_[row] = text_.size();
    }
    size_t begin = 0;
    for (int64_t row = 0; row < rows; begin = ends_[row++]) {
      cells_[row] = is_null(row) ? std::string_view()
                                 : std::string_view(text_).substr(begin, ends_[row] - begin);
    }
    return cells_;
  }

 private:
  std::string text_;
  std::vector<size_t> ends_;
  std::vector<std::string_view> cells_;
};

class ValueSpeller final : public Speller {
 public:
  explicit ValueSpeller(SpellValue spell) : spell_(std::move(spell)) {}

  Cells Spell(const arrow::ArrayData& data) override {
    const ColumnView column(data);
    return texts_.Make(
        data.length, [&](int64_t row) { return column.IsNull(row); },
        [&](int64_t row, std::string& out) { spell_(column, row, out); });
  }

 private:
  SpellValue spell_;
  CellTexts texts_;
};

std::string_view WithoutFinalZeros(std::string_view number) {
  if (!number.ends_with('0') || number.find('.') == number.npos) return number;
  number = number.substr(0, number.find_last_not_of('0') + 1);
  return number.ends_with('.') ? number.substr(0, number.size() - 1) : number;
}

// For values whose text is their usual one, or the start of it.
class UsualSpeller final : public Speller {
 public:
  UsualSpeller(Type type, const Type& other)
      : type_(std::move(type)),
        drops_zeros_(type_.kind == Kind::kDecimal || type_.kind == Kind::kNumeric),
        drops_spaces_(type_.padded && other.padded) {}

  Cells Spell(const arrow::ArrayData& data) override {
    cells_.assign(data.length, {});
    if (type_.kind == Kind::kNull || data.length == 0) return cells_;
    const ColumnView column(data);
    if (HasBytes(type_.kind)) {
      for (int64_t row = 0; row < data.length; ++row) {
        // A column of empty texts may have no buffer.
        if (!column.IsNull(row)) cells_[row] = column.Bytes(row).empty() ? "" : column.Bytes(row);
      }
    } else {
      if (room_rows_ < data.length) {
        room_rows_ = data.length;
        room_ = std::make_unique_for_overwrite<char[]>(room_rows_ * kPrintRoom);
      }
      PrintColumn(room_.get(), type_, column, cells_);
    }
    if (drops_zeros_) std::ranges::transform(cells_, cells_.begin(), WithoutFinalZeros);
    if (drops_spaces_) {
      for (std::string_view& cell : cells_) cell = cell.substr(0, cell.find_last_not_of(' ') + 1);
    }
    return cells_;
  }

 private:
  Type type_;
  bool drops_zeros_;
  bool drops_spaces_;
  std::unique_ptr<char[]> room_;
  int64_t room_rows_ = 0;
  std::vector<std::string_view> cells_;
};

// A whole number exactly, and any other in the fewest digits that tell it from its neighbours.
template <typename T>
void AddFloating(T value, std::string& out) {
  std::array<char, 400> text;  // The least double has 324 digits after the point.
  out.append(text.data(),
             std::isfinite(value)
                 ? std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr
                 : PrintFloating(text.data(), value));
}

template <typename T>
void SpellFloating(const ColumnView& column, int64_t row, std::string& out) {
  AddFloating(column.Get<T>(row), out);
}

// A float becomes either the double of its value, or the one that it prints as.
void SpellWidenedFloat(const ColumnView& column, int64_t row, std::string& out) {
  const auto value = column.Get<double>(row);
  const auto narrow = static_cast<float>(value);
  std::array<char, kPrintRoom> room;
  const bool is_float =
      narrow == value ||
      ParseFloating<double>({room.data(), PrintFloating(room.data(), narrow)}) == value;
  is_float ? AddFloating(narrow, out) : AddFloating(value, out);
}

// Nothing for 007, +7 or -0: a number would not give those back.
std::optional<std::string> PlainNumber(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (text.starts_with('+') || (digits.size() > 1 && digits[0] == '0' && IsDigit(digits[1])))
    return std::nullopt;
  std::optional<std::string> plain = ToPlainNumber(text);
  if (!plain) return std::nullopt;
  plain->resize(WithoutFinalZeros(*plain).size());
  return *plain == "0" && text.starts_with('-') ? "-0" : plain;
}

void SpellNumberText(const ColumnView& column, int64_t row, std::string& out) {
  const std::string_view text = column.Bytes(row);
  if (std::ranges::all_of(text, IsDigit)) {
    out += text;
  } else {
    out += PlainNumber(text).value_or(std::string(text));
  }
}

// MySQL's booleans are such numbers.
void SpellTinyText(const ColumnView& column, int64_t row, std::string& out) {
  const bool is_true = EqualsIgnoringCase(column.Bytes(row), "true");
  if (is_true || EqualsIgnoringCase(column.Bytes(row), "false")) {
    out += is_true ? '1' : '0';
  } else {
    SpellNumberText(column, row, out);
  }
}

// 1.0E23 is how the nearest double is written, although that is 99999999999999991611392.
template <typename T>
void SpellFloatingText(const ColumnView& column, int64_t row, std::string& out) {
  const std::string_view text = column.Bytes(row);
  const std::optional<T> value = ParseFloating<T>(text);
  constexpr T kLarge = 1 << std::numeric_limits<float>::digits;
  if (value && (std::abs(*value) >= kLarge || std::fpclassify(*value) == FP_SUBNORMAL)) {
    std::array<char, kPrintRoom> room;
    const auto usual = PlainNumber({room.data(), PrintFloating(room.data(), *value)});
    if (usual && usual == PlainNumber(text)) return AddFloating(*value, out);
  }
  SpellNumberText(column, row, out);
}

void SpellBooleanText(const ColumnView& column, int64_t row, std::string& out) {
  const std::string word = ToLower(column.Bytes(row));
  if (word == "true" || word == "t" || word == "1") {
    out += "true";
  } else if (word == "false" || word == "f" || word == "0") {
    out += "false";
  } else {
    out += column.Bytes(row);
  }
}

void SpellBooleanNumber(const ColumnView& column, int64_t row, std::string& out) {
  out += column.Boolean(row) ? '1' : '0';
}

// `as_date` leaves out the time if it is midnight.
void AddTimestamp(int64_t micros, bool as_date, std::string& out) {
  constexpr std::string_view kMidnight = " 00:00:00";
  std::array<char, kPrintRoom> room;
  const size_t begin = out.size();
  out.append(room.data(), PrintTimestamp(room.data(), micros));
  const size_t time = as_date ? out.find(kMidnight, begin) : out.npos;
  if (time != out.npos && out.find('.', time) == out.npos) out.erase(time, kMidnight.size());
}

void AddInstant(int64_t instant, bool as_date, TimeZone& zone, std::string& out) {
  const int64_t shown = zone.ToWallClock(instant);
  AddTimestamp(shown, as_date, out);
  if (zone.ToInstant(shown) != instant) out += " (repeated hour)";
}

// Text that is not exactly a value of `kind` stays as it is.
void AddTemporalText(std::string_view text, Kind kind, TimeZone& zone, std::string& out) {
  const std::optional<ExactTime> time = ParseExactTime(text, kind);
  if (!time) {
    out += text;
  } else if (kind == Kind::kTime) {
    std::array<char, kPrintRoom> room;
    out.append(room.data(), PrintTime(room.data(), time->micros));
  } else if (time->has_offset) {
    AddInstant(time->micros, kind == Kind::kDate, zone, out);
  } else {
    AddTimestamp(time->micros, kind == Kind::kDate, out);
  }
}

// Each is empty where the usual text will do.
SpellValue ForText(Kind other, TimeZone zone) {
  if (other == Kind::kBoolean) return SpellBooleanText;
  if (other == Kind::kInt8) return SpellTinyText;
  if (other == Kind::kFloat) return SpellFloatingText<float>;
  if (other == Kind::kDouble) return SpellFloatingText<double>;
  if (IsNumber(other)) return SpellNumberText;
  if (!IsTemporal(other)) return nullptr;
  return [other, zone](const ColumnView& column, int64_t row, std::string& out) mutable {
    AddTemporalText(column.Bytes(row), other, zone, out);
  };
}

SpellValue ForValues(Kind own, Kind other, TimeZone zone) {
  const bool as_date = other == Kind::kDate;
  switch (own) {
    case Kind::kBoolean:
      return IsNumber(other) ? SpellBooleanNumber : nullptr;
    case Kind::kFloat:
      return SpellFloating<float>;
    case Kind::kDouble:
      return other == Kind::kFloat ? SpellWidenedFloat : SpellFloating<double>;
    case Kind::kString:
    case Kind::kBinary:
      return ForText(other, std::move(zone));
    case Kind::kTimestamp:
      return [as_date](const ColumnView& column, int64_t row, std::string& out) {
        AddTimestamp(column.Get<int64_t>(row), as_date, out);
      };
    case Kind::kInstant:
      return [as_date, zone](const ColumnView& column, int64_t row, std::string& out) mutable {
        AddInstant(column.Get<int64_t>(row), as_date, zone, out);
      };
    default:
      return nullptr;
  }
}

std::string Quoted(std::string_view cell) {
  return cell.data() == nullptr ? "NULL" : fmt::format("{:?}", cell);
}

// Neither a map's entries nor a struct's fields have an order.
class NestedSpeller final : public Speller {
 public:
  NestedSpeller(Type type, std::vector<std::unique_ptr<Speller>> children)
      : type_(std::move(type)), children_(std::move(children)) {}

  Cells Spell(const arrow::ArrayData& data) override {
    const bool is_list = type_.kind == Kind::kList;
    const arrow::ArrayData& parent = type_.kind == Kind::kMap ? *data.child_data[0] : data;
    std::vector<Cells> cells;
    cells.reserve(children_.size());
    for (size_t i = 0; i < children_.size(); ++i)
      cells.push_back(
          children_[i]->Spell(*parent.child_data[i]).subspan(is_list ? 0 : parent.offset));
    return texts_.Make(
        data.length, [&](int64_t row) { return data.IsNull(row); },
        [&](int64_t row, std::string& out) {
          std::vector<std::string> parts = PartsOf(data, cells, row);
          if (!is_list) std::ranges::sort(parts);
          out += fmt::format("{}{}{}", is_list ? '[' : '{', fmt::join(parts, ", "),
                             is_list ? ']' : '}');
        });
  }

 private:
  std::vector<std::string> PartsOf(const arrow::ArrayData& data, const std::vector<Cells>& cells,
                                   int64_t row) const {
    std::vector<std::string> parts;
    if (type_.kind == Kind::kStruct) {
      for (size_t i = 0; i < cells.size(); ++i)
        parts.push_back(Quoted(ToLower(type_.children[i].name)) + ": " + Quoted(cells[i][row]));
      return parts;
    }
    const auto* offsets = data.GetValues<int32_t>(1);
    for (int32_t i = offsets[row]; i < offsets[row + 1]; ++i) {
      parts.push_back(Quoted(cells[0][i]));
      if (type_.kind == Kind::kMap) parts.back() += ": " + Quoted(cells[1][i]);
    }
    return parts;
  }

  Type type_;
  std::vector<std::unique_ptr<Speller>> children_;
  CellTexts texts_;
};

}  // namespace

Result<std::unique_ptr<Speller>> MakeSpeller(const Type& own, const Type& other,
                                             const TimeZone& zone) {
  if (!IsNested(own.kind)) {
    if (SpellValue spell = ForValues(own.kind, other.kind, zone))
      return std::make_unique<ValueSpeller>(std::move(spell));
    return std::make_unique<UsualSpeller>(own, other);
  }
  if (other.kind != own.kind && other.kind != Kind::kNull) {
    return Error("{} cannot be compared with {}; leave the column out with --columns",
                 ToString(own), ToString(other));
  }
  std::vector<std::unique_ptr<Speller>> children;
  for (size_t i = 0; i < own.children.size(); ++i) {
    const Column& child = own.children[i];
    const size_t match =
        own.kind == Kind::kStruct ? FindColumn(other.children, child.name).value_or(SIZE_MAX) : i;
    const Type& counterpart = match < other.children.size() ? other.children[match].type : Type();
    ARROW_ASSIGN_OR_RAISE(children.emplace_back(), MakeSpeller(child.type, counterpart, zone));
  }
  return std::make_unique<NestedSpeller>(own, std::move(children));
}

Result<Spellers> MakeSpellers(const Schema& schema) {
  Spellers spellers;
  for (const Column& column : schema) {
    ARROW_ASSIGN_OR_RAISE(spellers.emplace_back(),
                          MakeSpeller(column.type, column.type, TimeZone::Utc()));
  }
  return spellers;
}

}  // namespace ladle

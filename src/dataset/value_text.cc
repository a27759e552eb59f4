#include "dataset/value_text.h"

#include <algorithm>

#include "base/strings.h"
#include "dataset/cells.h"
#include "hive/functions/json.h"
#include "values/datetime.h"
#include "values/digits.h"
#include "values/numbers.h"

namespace ladle::dataset {

void AppendJsonString(std::string_view text, std::string& out) {
  bool needs_escapes = false;
  for (const unsigned char c : text) needs_escapes |= c < ' ' || c == '"' || c == '\\';
  out += '"';
  needs_escapes ? hive::AppendJsonEscaped(text, out) : static_cast<void>(out += text);
  out += '"';
}

ValuePrinter::ValuePrinter(const Column& column, const arrow::ArrayData& data)
    : type_(column.type),
      holds_json_(ToLower(column.declared).starts_with(kJsonType)),
      view_(data),
      first_(data.offset),
      room_(2 * kPrintRoom, '\0') {
  const Kind kind = type_.kind;
  if (!IsNested(kind) && !HasBytes(kind) && kind != Kind::kNull) print_ = PrinterFor(kind);
  const arrow::ArrayData& parent = kind == Kind::kMap ? *data.child_data[0] : data;
  for (size_t i = 0; i < type_.children.size(); ++i)
    children_.emplace_back(type_.children[i], *parent.child_data[i]);
}

std::string_view ValuePrinter::Text(int64_t row) {
  const Kind kind = type_.kind;
  if (kind == Kind::kTimestamp || kind == Kind::kInstant) return MomentText(row, /*is_json=*/false);
  if (print_ != nullptr) return {room_.data(), print_(room_.data(), view_, row, type_.scale)};
  if (kind == Kind::kBinary) return room_ = ValueText(type_, view_, row);
  if (!IsNested(kind)) return view_.Bytes(row);
  room_.clear();
  AppendNested(row, room_);
  return room_;
}

// An instant is in UTC, and says so.
std::string_view ValuePrinter::MomentText(int64_t row, bool is_json) {
  constexpr std::string_view kEra = " BC";
  char* const begin = room_.data();
  char* end = PrintTimestamp(begin, view_.Get<int64_t>(row));
  char* const space = std::find(begin, end, ' ');
  if (space == end) return {begin, end};  // An infinity.
  if (is_json) *space = 'T';
  if (type_.kind != Kind::kInstant) return {begin, end};
  const std::string_view era = end[-1] == kEra.back() ? kEra : "";
  end = std::ranges::copy(std::string_view(is_json ? "Z" : "+00"), end - era.size()).out;
  return {begin, std::ranges::copy(era, end).out};
}

void ValuePrinter::AppendJson(int64_t row, std::string& out) {
  const Kind kind = type_.kind;
  if (IsNull(row)) {
    out += "null";
  } else if (IsNested(kind)) {
    AppendNested(row, out);
  } else if (kind == Kind::kTimestamp || kind == Kind::kInstant) {
    AppendJsonString(MomentText(row, /*is_json=*/true), out);
  } else {
    const std::string_view text = Text(row);
    // JSON has no NaN and no Infinity.
    const bool is_bare =
        kind == Kind::kBoolean || (IsNumber(kind) && IsDigit(text.back())) ||
        (holds_json_ && text.find_first_of("\r\n") == text.npos && IsNestedJson(text));
    is_bare ? static_cast<void>(out += text) : AppendJsonString(text, out);
  }
}

void ValuePrinter::AppendNested(int64_t row, std::string& out) {
  const Kind kind = type_.kind;
  const bool is_struct = kind == Kind::kStruct;
  const int64_t begin = is_struct ? 0 : view_.offsets()[row];
  const int64_t end = is_struct ? std::ssize(children_) : view_.offsets()[row + 1];
  out += kind == Kind::kList ? '[' : '{';
  for (int64_t i = begin; i < end; ++i) {
    if (i > begin) out += ',';
    if (kind != Kind::kList) {
      AppendJsonString(is_struct ? type_.children[i].name : children_[0].Text(i), out);
      out += ':';
    }
    is_struct ? children_[i].AppendJson(first_ + row, out) : children_.back().AppendJson(i, out);
  }
  out += kind == Kind::kList ? ']' : '}';
}

}  // namespace ladle::dataset

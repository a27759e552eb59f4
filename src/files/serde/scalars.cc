#include "files/serde/scalars.h"

#include <optional>
#include <utility>

#include <arrow/type.h>

#include "base/strings.h"
#include "files/text/encoder.h"
#include "files/text/hive_scalars.h"
#include "values/datetime.h"
#include "values/decimal.h"
#include "values/numbers.h"
#include "values/rejection.h"
#include "values/unread.h"

namespace ladle::serde {
namespace {

using text::Cells;
using text::IsNull;
using text::Scratch;

// No row has this byte beside a line break, if it is UTF-8 or a line.
constexpr std::string_view kNoMarker = "\xFF\n";

// Bytes are read and written as text.
Column AsText(Column column) {
  if (column.type.kind == Kind::kBinary) column.type = Type::Of(Kind::kString);
  return column;
}

// Seconds or milliseconds since 1970, which their count of digits tells apart.
std::optional<int64_t> ParseEpoch(std::string_view text) {
  constexpr size_t kDigitsOfMillis = 13;
  const bool is_millis = text.size() >= kDigitsOfMillis && text.find('.') == text.npos;
  const Scaled micros = ParseDecimal(text, is_millis ? 3 : kMaxFractionDigits);
  if (!micros.ok() || !FitsPrecision(micros.value, 18)) return std::nullopt;
  return static_cast<int64_t>(micros.value);
}

// ISO 8601, with Z, +0800 or +08:00 at its end.
std::optional<int64_t> ParseZoned(std::string_view text) {
  const std::optional<CivilDate> date = TakeDate(text);
  if (!date || !text.starts_with('T')) return std::nullopt;
  text.remove_prefix(1);
  const std::optional<ClockTime> time = TakeTime(text);
  if (!time) return std::nullopt;
  std::string zone(text == "Z" ? "+0000" : text);
  std::erase(zone, ':');
  const bool has_sign = zone.starts_with('+') || zone.starts_with('-');
  const std::optional<int64_t> offset = ParseInteger(zone);
  if (!offset || !has_sign || zone.size() != 5) return std::nullopt;
  const int64_t minutes = *offset / 100 * 60 + *offset % 100;
  return ToDays(*date) * kMicrosPerDay + time->ToMicros() - minutes * 60 * kMicrosPerSecond;
}

// Rewrites the cells for the decoder of Hive's default SerDe, where Java's rules differ from its.
class ScalarDecoder final : public text::ColumnDecoder {
 public:
  ScalarDecoder(Column column, const HiveText& format, const Rules& rules,
                std::unique_ptr<ColumnDecoder> inner)
      : column_(std::move(column)),
        is_strict_(format.strict),
        summary_(rules.summary),
        inner_(std::move(inner)) {
    const auto* json = std::get_if<JsonRows>(&format.serde);
    is_json_ = json != nullptr;
    is_openx_ = is_json_ && json->is_openx;
  }

  Result<ColumnData> Decode(Cells cells, bool /*is_plain*/, Scratch& scratch) override {
    const Kind kind = column_.type.kind;
    if (HasBytes(kind)) {
      ARROW_ASSIGN_OR_RAISE(ColumnData data, inner_->Decode(cells, /*is_plain=*/true, scratch));
      data->type = ToArrow(column_.type);
      return data;
    }
    own_.assign(cells.begin(), cells.end());
    if (kind == Kind::kTimestamp && is_openx_) RewriteMoments(scratch);
    if (kind == Kind::kBoolean && !is_strict_) RewriteBooleans(scratch);
    if (IsInteger(kind) && !is_strict_) RewriteIntegers(scratch);
    ARROW_ASSIGN_OR_RAISE(ColumnData data, inner_->Decode(own_, /*is_plain=*/true, scratch));
    const ColumnView view(*data);
    if (!is_json_ || kind == Kind::kDecimal || !view.has_nulls()) return data;
    for (int64_t row = 0; row < view.rows(); ++row) {
      if (!view.IsNull(row) || text::MeansNothing(own_[row])) continue;
      ARROW_RETURN_NOT_OK(
          Reject({row, column_.name, cells[row], "is not " + TypeName(column_),
                  kind == Kind::kTimestamp ? "give its pattern in the property timestamp.formats"
                                           : "declare a type that holds it, such as string",
                  std::nullopt}));
    }
    return data;
  }

 private:
  void RewriteMoments(Scratch& scratch) {
    for (std::string_view& cell : own_) {
      const auto micros = cell.find(':') == cell.npos ? ParseEpoch(cell) : ParseZoned(cell);
      if (micros && IsOrdinaryTimestamp(*micros))
        cell = scratch.Keep(PrintTimestamp(scratch.Reserve(kPrintRoom), *micros));
    }
  }

  void RewriteBooleans(Scratch& scratch) {
    const std::string_view no = scratch.Copy("false");
    int64_t count = 0;
    for (std::string_view& cell : own_) {
      if (IsNull(cell) || EqualsIgnoringCase(cell, "true") || EqualsIgnoringCase(cell, no))
        continue;
      Unread::Note(Loss::kBooleans, "{} in the boolean column {}", Shown(cell), column_.name);
      cell = no;
      ++count;
    }
    summary_->Count(column_.name, "values read as false because they are not boolean", count);
  }

  // Only Hive's own JSON SerDe takes a fraction, which it drops, and an exponent.
  void RewriteIntegers(Scratch& scratch) {
    const bool takes_any_number = is_json_ && !is_openx_;
    for (std::string_view& cell : own_) {
      if (IsNull(cell)) continue;
      if (!takes_any_number) {
        if (text::FindEither(cell, '.', '.') < cell.size()) cell = scratch.Copy(".");
      } else if (text::FindEither(cell, 'e', 'E') < cell.size()) {
        cell = scratch.Copy(ToPlainNumber(cell).value_or("."));
      }
    }
  }

  Column column_;
  bool is_strict_;
  bool is_json_ = false;
  bool is_openx_ = false;
  std::shared_ptr<Summary> summary_;
  std::unique_ptr<ColumnDecoder> inner_;
  std::vector<std::string_view> own_;
};

class Printer final : public text::ColumnEncoder {
 public:
  Printer(const Column& column, const Rules& rules)
      : ColumnEncoder(column, rules, Forms::kHive, kNoMarker) {}

 private:
  Result<std::string_view> Protect(int64_t, std::string_view value, Scratch&) override {
    return value;
  }
  Result<std::string_view> NullField(int64_t, Scratch&) override { return std::string_view(); }
};

}  // namespace

Result<std::unique_ptr<text::ColumnDecoder>> MakeScalarDecoder(const Column& column,
                                                               const HiveText& format,
                                                               const Rules& rules) {
  const HiveText bare = {.null_marker = std::string(kNoMarker),
                         .null_string = format.null_string,
                         .null_non_string = format.null_non_string,
                         .strict = format.strict,
                         .timestamp_formats = format.timestamp_formats};
  ARROW_ASSIGN_OR_RAISE(auto inner, text::MakeDecoder(AsText(column), bare, rules));
  return std::make_unique<ScalarDecoder>(column, format, rules, std::move(inner));
}

Result<std::vector<std::string_view>> PrintScalars(const Column& column, const ColumnData& data,
                                                   const Rules& rules, Scratch& scratch) {
  std::vector<std::string_view> cells(data->length);
  if (cells.empty()) return cells;
  ARROW_RETURN_NOT_OK(Printer(AsText(column), rules).Encode(data, cells, scratch));
  return cells;
}

Status RejectUnlessAllowed(const Refusal& refusal, const Rules& rules) {
  if (!rules.allowed.Has(*refusal.loss)) return Reject(refusal);
  CountAllowed(rules, *refusal.loss, refusal.column, 1);
  return Status::OK();
}

Status CheckOneLine(const HiveText& format, const Column& column, Cells cells, const Rules& rules) {
  if (format.in_sequence_file) return Status::OK();
  for (const std::string_view& cell : cells) {
    if (IsNull(cell) || text::FindEither(cell, '\n', '\r') >= cell.size()) continue;
    ARROW_RETURN_NOT_OK(RejectUnlessAllowed(
        {&cell - cells.data(), column.name, cell, "contains a line break, where Hive ends the row",
         "replace it, or store it as JSON or Parquet", Loss::kDelimiters},
        rules));
  }
  return Status::OK();
}

}  // namespace ladle::serde

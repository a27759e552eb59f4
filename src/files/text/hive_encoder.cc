// A nested column's children are encoded as columns, and their cells are then joined.

#include <utility>
#include <vector>

#include "base/strings.h"
#include "files/nested_columns.h"
#include "files/text/encoder.h"
#include "files/text/offsets.h"
#include "files/text/timestamp_formats.h"

namespace ladle::text {
namespace {

constexpr std::string_view kOtherDelimiters = "declare other delimiters, or store it as Parquet";

// Where in a row a value stands.
struct Place {
  size_t depth = 1;     // The index of its own separator, should it be nested.
  std::string endings;  // The bytes that would end it.
};

std::unique_ptr<ColumnEncoder> MakeAt(const Place& place, const Column& column,
                                      const HiveText& format, const Rules& rules);

class HiveEncoder : public ColumnEncoder {
 protected:
  HiveEncoder(const Place& place, const Column& column, const HiveText& format, const Rules& rules)
      : ColumnEncoder(column, rules, Forms::kHive, format.null_marker),
        endings_(place.endings),
        escape_(format.escape),
        null_field_(DeclaredMarker(format, column).value_or(format.null_marker)) {}

  bool IsEnding(char byte) const { return endings_.find(byte) != std::string::npos; }
  const std::optional<char>& escape() const { return escape_; }

  Result<std::string_view> Protect(int64_t row, std::string_view value, Scratch&) override {
    if (marker().Matches(value)) {
      ARROW_RETURN_NOT_OK(Object(Loss::kNullMarker, row, value, "would read back as NULL",
                                 "declare another NULL DEFINED AS, or store it as Parquet"));
    }
    return value;
  }

  Result<std::string_view> NullField(int64_t row, Scratch& scratch) override {
    const std::string_view text = scratch.Copy(null_field_);
    if (ContainsAny(text, endings_) || (escape_ && text.ends_with(*escape_))) {
      ARROW_RETURN_NOT_OK(Object(
          Loss::kDelimiters, row, std::nullopt,
          fmt::format("would be written as {}, which has a delimiter or escape", Shown(text)),
          text == marker().text() ? "declare another NULL DEFINED AS"
                                  : "choose another --null-string and --null-non-string"));
    }
    return text;
  }

 private:
  std::string endings_;
  std::optional<char> escape_;
  std::string null_field_;
};

class ScalarEncoder final : public HiveEncoder {
 public:
  ScalarEncoder(const Place& place, const Column& column, const HiveText& format,
                const Rules& rules)
      : HiveEncoder(place, column, format, rules), is_string_(column.type.kind == Kind::kString) {
    // Hive escapes all of a table's separators, whatever the depth, and only in strings.
    if (escape() && is_string_) {
      escaped_ = SeparatorsOf(format) + *escape();
      // An escape before those two letters means a line break.
      std::erase_if(escaped_, [](char c) { return c == 'n' || c == 'r' || IsLineBreak(c); });
      if (format.escape_line_breaks) escaped_ += "\n\r";
    }
    WatchFor(place.endings + escaped_);
    if (escape()) WatchFor({&*escape(), 1});
    if (column.type.kind == Kind::kTimestamp) patterns_ = format.timestamp_formats;
    if (!patterns_.empty()) WatchAll();
  }

 private:
  static bool IsLineBreak(char byte) { return byte == '\n' || byte == '\r'; }

  Result<std::string_view> Protect(int64_t row, std::string_view value, Scratch& scratch) override {
    if (!patterns_.empty()) {
      if (formats_ == nullptr)
        ARROW_RETURN_NOT_OK(TimestampFormats::Make(patterns_).Value(&formats_));
      ARROW_RETURN_NOT_OK(formats_->CheckReadsBack(row, column().name, value));
    }
    std::optional<char> unprotected;
    char* out = scratch.Reserve(2 * value.size());
    for (const char byte : value) {
      if (!IsWatched(byte)) [[likely]] {
        *out++ = byte;
        continue;
      }
      if (escaped_.find(byte) != std::string::npos) {
        *out++ = *escape();
        *out++ = byte == '\n' ? 'n' : byte == '\r' ? 'r' : byte;
        continue;
      }
      if (IsEnding(byte) || byte == escape()) unprotected = byte;
      *out++ = byte;
    }
    const std::string_view field = scratch.Keep(out);
    if (unprotected) ARROW_RETURN_NOT_OK(ObjectTo(*unprotected, row, value));
    return HiveEncoder::Protect(row, field, scratch);
  }

  Status ObjectTo(char byte, int64_t row, std::string_view value) {
    if (IsLineBreak(byte)) {
      return Object(Loss::kDelimiters, row, value, "contains a line break",
                    R"(declare the table with ESCAPED BY '\\' and the property )"
                    "'serialization.escape.crlf'='true', or store it as Parquet");
    }
    return Object(Loss::kDelimiters, row, value, "contains the delimiter " + Shown({&byte, 1}),
                  is_string_ && !escape()
                      ? R"(declare the table with ESCAPED BY '\\', or store it as Parquet)"
                      : kOtherDelimiters);
  }

  bool is_string_;
  std::string escaped_;
  std::vector<std::string> patterns_;
  std::unique_ptr<TimestampFormats> formats_;
};

class NestedEncoder final : public HiveEncoder {
 public:
  NestedEncoder(const Place& place, const Column& column, const HiveText& format,
                const Rules& rules)
      : HiveEncoder(place, column, format, rules),
        kind_(column.type.kind),
        separators_(SeparatorsOf(format).substr(place.depth, kind_ == Kind::kMap ? 2 : 1)) {
    for (Column child : column.type.children) {
      child.name = column.name;
      // Only a key ends at the separator of keys, so a value may hold it.
      const std::string own = children_.empty() ? separators_ : separators_.substr(0, 1);
      children_.push_back(
          MakeAt({place.depth + separators_.size(), place.endings + own}, child, format, rules));
    }
  }

 private:
  using Parts = std::vector<std::vector<std::string_view>>;

  // Fills `offsets` with where each row's elements begin.
  Result<Parts> EncodeChildren(const arrow::ArrayData& data, std::vector<int32_t>& offsets,
                               Scratch& scratch) {
    Elements elements = ElementsOf(data, kind_);
    offsets = std::move(elements.offsets);
    Parts parts(children_.size(), std::vector<std::string_view>(offsets.back()));
    for (size_t i = 0; i < children_.size() && offsets.back() > 0; ++i) {
      const ColumnData& child = elements.children[i];
      ARROW_RETURN_NOT_OK(Within(ElementsAt(offsets),
                                 [&] { return children_[i]->Encode(child, parts[i], scratch); }));
    }
    return parts;
  }

  Result<std::string_view> Print(const ColumnData& data, Cells cells, Scratch& scratch) override {
    std::vector<int32_t> offsets;
    ARROW_ASSIGN_OR_RAISE(const Parts parts, EncodeChildren(*data, offsets, scratch));
    size_t room = 0;
    for (const auto& part : parts) {
      for (const std::string_view cell : part) room += cell.size() + 1;
    }
    char* out = scratch.Reserve(room);
    for (int64_t row = 0; row < data->length; ++row) {
      cells[row] = {};
      if (data->IsNull(row) || offsets[row] == offsets[row + 1]) {
        if (data->IsValid(row)) cells[row] = {out, out};
        continue;
      }
      char* const begin = out;
      for (int32_t element = offsets[row]; element < offsets[row + 1]; ++element) {
        for (const auto& part : parts) {
          // Not with its padding, which may be where `out` points.
          out = std::ranges::copy(part[element], out).out;
          *out++ = &part == &parts.back() ? separators_.front() : separators_.back();
        }
      }
      cells[row] = {begin, --out};
      ARROW_RETURN_NOT_OK(CheckJoined(row, cells[row], offsets[row + 1] - offsets[row]));
    }
    return scratch.Keep(out);
  }

  Status CheckJoined(int64_t row, std::string_view joined, int32_t elements) {
    if (kind_ == Kind::kList && joined.empty()) {
      return Object(Loss::kNullMarker, row, joined,
                    "is the only element of an array, which would read back as empty",
                    "store it as Parquet");
    }
    const auto clashes = [&](char separator) {
      return IsEnding(separator) || separator == escape();
    };
    const bool is_map = kind_ == Kind::kMap;
    const bool uses_first = elements > 1 || (kind_ == Kind::kStruct && children_.size() > 1);
    if ((uses_first && clashes(separators_[0])) ||
        (is_map && (clashes(separators_[1]) || separators_[0] == separators_[1]))) {
      return Object(Loss::kDelimiters, row, joined, "has the same delimiter at two levels",
                    kOtherDelimiters);
    }
    return Status::OK();
  }

  Kind kind_;
  std::string separators_;
  std::vector<std::unique_ptr<ColumnEncoder>> children_;
};

std::unique_ptr<ColumnEncoder> MakeAt(const Place& place, const Column& column,
                                      const HiveText& format, const Rules& rules) {
  if (IsNested(column.type.kind))
    return std::make_unique<NestedEncoder>(place, column, format, rules);
  return std::make_unique<ScalarEncoder>(place, column, format, rules);
}

}  // namespace

Result<std::unique_ptr<ColumnEncoder>> MakeEncoder(const Schema& schema, size_t position,
                                                   const HiveText& format, const Rules& rules) {
  if (position > 0 && (format.field_delimiter == '\n' || format.field_delimiter == '\r')) {
    return Error(
        "a line break cannot separate the fields of a row; declare another FIELDS "
        "TERMINATED BY");
  }
  std::string endings = format.in_sequence_file ? "" : "\n\r";
  if (!format.last_column_takes_rest || position + 1 < schema.size())
    endings += format.field_delimiter;
  return MakeEncoder(schema[position], std::move(endings), format, rules);
}

Result<std::unique_ptr<ColumnEncoder>> MakeEncoder(const Column& column, std::string endings,
                                                   const HiveText& format, const Rules& rules) {
  ARROW_RETURN_NOT_OK(CheckNesting(column, format));
  return MakeAt({.endings = std::move(endings)}, column, format, rules);
}

}  // namespace ladle::text

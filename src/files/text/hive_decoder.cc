// A nested column is split into the cells of its children, which are then decoded as columns.

#include <algorithm>
#include <utility>
#include <vector>

#include "files/nested_columns.h"
#include "files/text/decoder.h"
#include "files/text/hive_scalars.h"
#include "files/text/offsets.h"
#include "files/text/timestamp_formats.h"
#include "values/datetime.h"
#include "values/numbers.h"
#include "values/parser.h"
#include "values/printer.h"
#include "values/unread.h"

namespace ladle::text {
namespace {

// `depth` is the index of the column's own separator, should it be nested.
std::unique_ptr<ColumnDecoder> MakeAtDepth(const Column& column, const HiveText& format,
                                           const Rules& rules, size_t depth);

void ClearMarkers(Cells cells, const Marker& marker) {
  const Marker::Sketch sketch = marker.sketch();
  const bool is_short = marker.is_short();
  for (std::string_view& cell : cells) {
    if (!IsNull(cell)) cell = NullIf(is_short ? sketch.Fits(cell) : marker.Matches(cell), cell);
  }
}

// As in Hive, an escape at the very end stands for itself.
std::string_view Unescape(std::string_view text, char escape, Scratch& scratch) {
  if (IsNull(text) || FindEither(text, escape, escape) >= text.size()) return text;
  char* out = scratch.Reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_escaped = text[i] == escape && i + 1 < text.size();
    const char byte = text[is_escaped ? ++i : i];
    *out++ = is_escaped && byte == 'n' ? '\n' : is_escaped && byte == 'r' ? '\r' : byte;
  }
  return scratch.Keep(out);
}

class ScalarDecoder final : public ColumnDecoder {
 public:
  ScalarDecoder(const Column& column, const HiveText& format, const Rules& rules)
      : name_(column.name),
        summary_(rules.summary),
        kind_(column.type.kind),
        escape_(format.escape),
        marker_(format.null_marker),
        extends_booleans_(format.extended_booleans && kind_ == Kind::kBoolean) {
    if (kind_ == Kind::kTimestamp) patterns_ = format.timestamp_formats;
    if (const auto& other = DeclaredMarker(format, column)) other_marker_.emplace(*other);
    if (format.strict || !IsHiveScalar(kind_)) {
      strict_.emplace(column, rules);
    } else {
      lenient_.emplace(column, rules);
    }
  }

  Result<ColumnData> Decode(Cells cells, bool is_plain, Scratch& scratch) override {
    ClearMarkers(cells, marker_);
    if (other_marker_) ClearMarkers(cells, *other_marker_);
    if (!is_plain && escape_ && kind_ == Kind::kString) {
      for (std::string_view& cell : cells) cell = Unescape(cell, *escape_, scratch);
    }
    if (extends_booleans_) RewriteBooleans(cells, scratch);
    if (!patterns_.empty()) ARROW_RETURN_NOT_OK(RewriteTimestamps(cells, scratch));
    if (lenient_) return lenient_->Parse(cells);
    if (kind_ == Kind::kBinary) {
      ARROW_RETURN_NOT_OK(RewriteAsHexPairs(cells, scratch));
    } else if (kind_ != Kind::kString) {
      std::ranges::replace_if(cells, MeansNothing, std::string_view());
    } else {
      CountSqoopMarkers(cells);
    }
    return strict_->Parse(cells, /*padded=*/true);
  }

 private:
  static void RewriteBooleans(Cells cells, Scratch& scratch) {
    const std::string_view yes = scratch.Copy("true");
    const std::string_view no = scratch.Copy("false");
    for (std::string_view& cell : cells) {
      if (cell == "t" || cell == "T" || cell == "1") cell = yes;
      if (cell == "f" || cell == "F" || cell == "0") cell = no;
    }
  }

  Status RewriteTimestamps(Cells cells, Scratch& scratch) {
    if (formats_ == nullptr)
      ARROW_RETURN_NOT_OK(TimestampFormats::Make(patterns_).Value(&formats_));
    for (std::string_view& cell : cells) {
      if (const std::optional<int64_t> micros = IsNull(cell) ? std::nullopt : formats_->Parse(cell))
        cell = scratch.Keep(PrintTimestamp(scratch.Reserve(kPrintRoom), *micros));
    }
    return Status::OK();
  }

  void CountSqoopMarkers(Cells cells) const {
    const int64_t count = std::ranges::count(cells, std::string_view("null"));
    if (count == 0) return;
    summary_->Count(name_, "values kept as the text null, which Sqoop would make NULL", count);
  }

  // That is the form which ColumnParser reads.
  Status RewriteAsHexPairs(Cells cells, Scratch& scratch) const {
    for (std::string_view& cell : cells) {
      if (IsNull(cell)) continue;
      const std::optional<std::string_view> bytes = DecodeBase64(cell, scratch);
      if (!bytes) {
        ARROW_RETURN_NOT_OK(
            Reject({&cell - cells.data(), name_, cell, "is not Base64, as Hive writes binary",
                    "correct the file", std::nullopt}));
        cell = {};
        continue;
      }
      cell = scratch.Keep(PrintHexPairs(scratch.Reserve(3 * bytes->size()), *bytes));
    }
    return Status::OK();
  }

  std::string name_;
  std::shared_ptr<Summary> summary_;
  Kind kind_;
  std::optional<char> escape_;
  Marker marker_;
  bool extends_booleans_;
  std::vector<std::string> patterns_;
  std::unique_ptr<TimestampFormats> formats_;
  std::optional<Marker> other_marker_;
  std::optional<ColumnParser> strict_;
  std::optional<LenientParser> lenient_;
};

class NestedDecoder final : public ColumnDecoder {
 public:
  NestedDecoder(const Column& column, const HiveText& format, const Rules& rules, size_t depth)
      : type_(column.type),
        separators_(SeparatorsOf(format).substr(depth)),
        escape_(format.escape),
        marker_(format.null_marker),
        parts_(type_.children.size()) {
    for (Column child : type_.children) {
      child.name = column.name;
      children_.push_back(
          MakeAtDepth(child, format, rules, depth + (type_.kind == Kind::kMap ? 2 : 1)));
    }
  }

  Result<ColumnData> Decode(Cells cells, bool is_plain, Scratch& scratch) override {
    ClearMarkers(cells, marker_);
    for (auto& part : parts_) part.clear();
    offsets_.assign(1, 0);
    std::vector<uint8_t> is_valid(cells.size());
    for (int64_t row = 0; row < std::ssize(cells); ++row) {
      is_valid[row] = IsNull(cells[row]) ? 0 : 1;
      Divide(cells[row]);
      offsets_.push_back(static_cast<int32_t>(parts_[0].size()));
    }
    if (type_.kind == Kind::kMap) ARROW_RETURN_NOT_OK(DropUnusableKeys(is_plain, scratch));

    arrow::ArrayDataVector children;
    for (size_t i = 0; i < children_.size(); ++i) {
      ARROW_ASSIGN_OR_RAISE(children.emplace_back(), DecodeChild(i, parts_[i], is_plain, scratch));
    }
    return MakeNested(type_, is_valid, {offsets_, std::move(children)});
  }

 private:
  // Takes the text before the first separator that is not escaped. `rest` is NULL after the last.
  std::string_view Take(std::string_view& rest, char separator) const {
    for (size_t i = 0; i < rest.size(); ++i) {
      if (rest[i] == separator) return std::exchange(rest, rest.substr(i + 1)).substr(0, i);
      if (rest[i] == escape_) ++i;
    }
    return std::exchange(rest, {});
  }

  void Divide(std::string_view rest) {
    if (type_.kind == Kind::kStruct) {
      for (auto& part : parts_) part.push_back(Take(rest, separators_[0]));
      if (!IsNull(rest)) Unread::Note(Loss::kFieldCount, "a struct with more fields than its type");
      return;
    }
    if (rest.empty()) return;
    while (!IsNull(rest)) {
      std::string_view item = Take(rest, separators_[0]);
      if (type_.kind == Kind::kMap) parts_[0].push_back(Take(item, separators_[1]));
      parts_.back().push_back(item);
    }
  }

  Result<ColumnData> DecodeChild(size_t child, Cells cells, bool is_plain, Scratch& scratch) {
    return Within(ElementsAt(offsets_),
                  [&] { return children_[child]->Decode(cells, is_plain, scratch); });
  }

  // Hive drops an entry whose key is NULL, or was in the map already.
  Status DropUnusableKeys(bool is_plain, Scratch& scratch) {
    std::vector<std::string_view> key_cells = parts_[0];
    ARROW_ASSIGN_OR_RAISE(const ColumnData decoded, DecodeChild(0, key_cells, is_plain, scratch));
    const std::vector<int32_t> usable =
        UsableEntries(type_.children[0].type, *decoded, RepeatedKey::kFirstWins, offsets_);
    if (usable.size() < key_cells.size()) Unread::Note({}, "a map with a NULL or repeated key");
    for (auto& part : parts_) {
      for (size_t i = 0; i < usable.size(); ++i) part[i] = part[usable[i]];
      part.resize(usable.size());
    }
    return Status::OK();
  }

  Type type_;
  std::string separators_;
  std::optional<char> escape_;
  Marker marker_;
  std::vector<std::unique_ptr<ColumnDecoder>> children_;
  std::vector<std::vector<std::string_view>> parts_;  // The cells of each child.
  std::vector<int32_t> offsets_;                      // Where each row's parts begin.
};

std::unique_ptr<ColumnDecoder> MakeAtDepth(const Column& column, const HiveText& format,
                                           const Rules& rules, size_t depth) {
  if (!IsNested(column.type.kind)) return std::make_unique<ScalarDecoder>(column, format, rules);
  return std::make_unique<NestedDecoder>(column, format, rules, depth);
}

}  // namespace

Result<std::unique_ptr<ColumnDecoder>> MakeDecoder(const Column& column, const HiveText& format,
                                                   const Rules& rules) {
  ARROW_RETURN_NOT_OK(CheckNesting(column, format));
  return MakeAtDepth(column, format, rules, 1);
}

}  // namespace ladle::text

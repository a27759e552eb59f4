#include "dataset/mended_rows.h"

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include <arrow/array/util.h>
#include <fmt/ranges.h>

#include "base/strings.h"
#include "dataset/cells.h"
#include "dataset/names.h"
#include "files/text/offsets.h"
#include "hive/functions/json.h"
#include "values/original.h"
#include "values/parser.h"
#include "values/rejection.h"

namespace ladle::dataset {
namespace {

// A value as JSON spells it. An empty one is NULL too.
using Spelt = std::string_view;
using Members = std::vector<std::pair<Spelt, Spelt>>;  // An array's have no names.

constexpr size_t kMostRows = 1024;

bool IsNull(Spelt value) { return value.empty() || value == "null"; }

Members MembersOf(Spelt value) {
  Members members;
  const auto visit = value[0] == '{' ? hive::VisitJsonObject : hive::VisitJsonArray;
  visit(value, [&](std::string_view name, Spelt member) {
    members.emplace_back(value[0] == '{' ? Spelt(name.begin() - 1, name.end() + 1) : "", member);
  });
  return members;
}

// Undoes AppendQuotedBytes(). Any value but a string is its own text.
Result<std::string> TextOf(Spelt value) {
  if (value[0] != '"') return std::string(value);
  const std::string_view inside = value.substr(1, value.size() - 2);
  std::string text;
  const auto add = [&](std::string_view piece) {
    const auto parsed = nlohmann::json::parse(fmt::format("\"{}\"", piece), nullptr, false);
    if (parsed.is_string()) text += parsed.get_ref<const std::string&>();
    return parsed.is_string() ? Status::OK()
                              : Error("{} is not a string of JSON; correct it", Shown(inside));
  };
  constexpr size_t kUnitBytes = 6;
  size_t begin = 0;
  for (size_t at = 0; (at = inside.find('\\', at)) != inside.npos;) {
    const std::string_view escape = inside.substr(at, kUnitBytes);
    unsigned unit = 0;
    if (escape.size() == kUnitBytes && escape[1] == 'u')
      std::from_chars(escape.begin() + 2, escape.end(), unit, 16);
    if (unit >= 0xdc80 && unit <= 0xdcff) {
      ARROW_RETURN_NOT_OK(add(inside.substr(begin, at - begin)));
      text += static_cast<char>(unit & 0xff);
      begin = at + kUnitBytes;
    }
    // The second half of a pair is no byte.
    at += unit >= 0xd800 && unit < 0xdc00 ? kUnitBytes + 2 : 2;
  }
  ARROW_RETURN_NOT_OK(add(inside.substr(begin)));
  return text;
}

Result<ColumnData> ParseValues(const Column& column, std::span<const Spelt> values,
                               const Rules& rules);

Result<ColumnData> ParseFlat(Column column, std::span<const Spelt> values, const Rules& rules) {
  // The Sink judges these.
  column.nullable = column.takes_odd_values = true;
  const bool has_empty = column.type.kind == Kind::kString || column.type.kind == Kind::kBinary;
  std::vector<std::string> texts(values.size());
  std::vector<std::string_view> fields(values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    if (IsNull(values[row])) continue;
    const Status read = TextOf(values[row]).Value(&texts[row]);
    if (!read.ok()) return AboutRow(static_cast<int64_t>(row), read);
    if (has_empty || !texts[row].empty()) fields[row] = texts[row];
  }
  return ColumnParser(std::move(column), rules).Parse(fields);
}

// Adds one value's parts to those of the rows before it. False if it has another shape.
bool TakeApart(const Type& type, Spelt value, std::vector<std::vector<Spelt>>& parts) {
  if (value[0] != (type.kind == Kind::kList ? '[' : '{')) return false;
  for (const auto& [name, member] : MembersOf(value)) {
    if (type.kind != Kind::kStruct) {
      if (type.kind == Kind::kMap) parts.front().push_back(name);
      parts.back().push_back(member);
      continue;
    }
    const std::optional<size_t> field = FindColumn(type.children, TextOf(name).ValueOr(""));
    if (!field) return false;
    parts[*field].back() = member;
  }
  return true;
}

Result<ColumnData> ParseNested(const Column& column, std::span<const Spelt> values,
                               const Rules& rules) {
  const Type& type = column.type;
  const bool is_struct = type.kind == Kind::kStruct;
  const int64_t rows = std::ssize(values);
  std::vector<std::vector<Spelt>> parts(type.children.size());
  std::vector<int32_t> offsets = {0};
  std::vector<uint8_t> validity((rows + 7) / 8);
  for (int64_t row = 0; row < rows; ++row) {
    for (auto& part : parts) part.resize(is_struct ? row + 1 : part.size());
    if (!IsNull(values[row])) {
      validity[row / 8] |= 1 << row % 8;
      if (!TakeApart(type, values[row], parts)) {
        ARROW_RETURN_NOT_OK(Reject({row, column.name, values[row], "is not " + ToString(type),
                                    "write it as JSON", std::nullopt}));
      }
    }
    if (!is_struct) offsets.push_back(static_cast<int32_t>(parts[0].size()));
  }
  arrow::ArrayDataVector children(parts.size());
  const RowContext context = is_struct ? RowContext() : text::ElementsAt(offsets);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Column part = {.name = column.name, .type = type.children[i].type};
    ARROW_ASSIGN_OR_RAISE(children[i],
                          Within(context, [&] { return ParseValues(part, parts[i], rules); }));
  }
  const auto arrow_type = ToArrow(type);
  if (type.kind == Kind::kMap) {
    children = {arrow::ArrayData::Make(arrow_type->field(0)->type(), offsets.back(), {nullptr},
                                       children, 0)};
  }
  arrow::BufferVector buffers = {arrow::Buffer::FromVector(std::move(validity))};
  if (!is_struct) buffers.push_back(arrow::Buffer::FromVector(std::move(offsets)));
  return arrow::ArrayData::Make(arrow_type, rows, std::move(buffers), std::move(children),
                                std::ranges::count_if(values, IsNull));
}

Result<ColumnData> ParseValues(const Column& column, std::span<const Spelt> values,
                               const Rules& rules) {
  if (IsNested(column.type.kind)) return ParseNested(column, values, rules);
  if (column.type.kind != Kind::kNull) return ParseFlat(column, values, rules);
  if (const auto value = std::ranges::find_if_not(values, IsNull); value != values.end())
    return AboutRow(value - values.begin(), Error("column {} takes only null", column.name));
  ARROW_ASSIGN_OR_RAISE(const auto nulls,
                        arrow::MakeArrayOfNull(ToArrow(column.type), std::ssize(values)));
  return nulls->data();
}

struct Line {
  int64_t number = 0;
  std::string_view text;
};

class MendedReader final : public Reader {
 public:
  MendedReader(const std::string& name, std::span<const Line> lines, const Schema& columns,
               const Rules& rules)
      : name_(name), rest_(lines), columns_(columns), names_(NamesOf(columns)), rules_(rules) {}

  Result<Batch> Next() override {
    size_t rows = 0;
    for (size_t bytes = 0; rows < std::min(rest_.size(), kMostRows) && bytes < kBatchBytes; ++rows)
      bytes += rest_[rows].text.size();
    if (rows == 0) return nullptr;
    lines_ = rest_.first(rows);
    rest_ = rest_.subspan(rows);
    values_.assign(columns_.size(), std::vector<Spelt>(rows));
    objects_.clear();
    for (row_ = 0; row_ < std::ssize(lines_); ++row_) {
      if (const Status taken = TakeLine(lines_[row_].text); !taken.ok())
        return AboutRow(row_, taken);
    }
    const RowContext whole = {.amend = [this](int64_t row, const Status& refusal) {
      return WithOriginal(refusal, {names_, ObjectOf(row)});
    }};
    arrow::ArrayDataVector columns(columns_.size());
    for (size_t i = 0; i < columns.size(); ++i) {
      ARROW_ASSIGN_OR_RAISE(
          columns[i], Within(whole, [&] { return ParseValues(columns_[i], values_[i], rules_); }));
    }
    return arrow::RecordBatch::Make(ToArrow(columns_), std::ssize(lines_), std::move(columns));
  }

  std::string Locate(int64_t row) override { return PlaceOf(name_, lines_[row].number); }

 private:
  std::string ObjectOf(int64_t row) const {
    std::vector<std::string> members;
    for (size_t i = 0; i < names_.size(); ++i) {
      if (!IsNull(values_[i][row]))
        members.push_back(fmt::format("{}: {}", nlohmann::json(names_[i]).dump(), values_[i][row]));
    }
    return fmt::format("{{{}}}", fmt::join(members, ", "));
  }

  Status TakeLine(std::string_view line) {
    if (!line.starts_with('{') || !IsNestedJson(line))
      return Error("the line is not one JSON object; correct it");
    std::map<Spelt, Spelt> entry;
    for (const auto& [name, value] : MembersOf(line)) entry[name] = value;
    const Spelt row = entry[R"("row")"];
    const Spelt fields = entry[R"("fields")"];
    const Spelt text = entry[R"("line")"];
    if (row.starts_with('{')) ARROW_RETURN_NOT_OK(TakeObject(row));
    if (fields.starts_with('[')) return TakeFields(fields, entry[R"("names")"]);
    if (text.starts_with('"') || text.starts_with('{')) return TakeText(text);
    if (!row.starts_with('{')) return Error(R"(the line has no "row", "fields" or "line")");
    for (size_t i = 0; i < names_.size(); ++i) {
      if (values_[i][row_].empty())
        return Error(R"("row" lacks the column {}; give it a value, or null)", names_[i]);
    }
    return Status::OK();
  }

  Status TakeObject(Spelt object) {
    std::vector<bool> seen(names_.size());
    for (const auto& [key, value] : MembersOf(object)) {
      ARROW_ASSIGN_OR_RAISE(const std::string name, TextOf(key));
      const std::optional<size_t> index = FindName(names_, name);
      if (!index)
        return Error("there is no column {}, only {}", Shown(name), fmt::join(names_, ", "));
      if (seen[*index]) return Error("the key {} is there twice; keep one", Shown(name));
      seen[*index] = true;
      values_[*index][row_] = value;
    }
    return Status::OK();
  }

  Status TakeText(Spelt text) {
    ARROW_ASSIGN_OR_RAISE(objects_.emplace_back(), TextOf(text));
    const std::string_view object = Trim(objects_.back());
    Status taken = Error(
        R"({} is not one JSON object; make it one, or put "fields": [...] in place of "line")",
        Shown(object));
    std::vector<Spelt> before;
    before.reserve(values_.size());
    for (const auto& column : values_) before.push_back(column[row_]);
    if (object.starts_with('{') && IsNestedJson(object) && IsUtf8(object))
      taken = TakeObject(object);
    if (taken.ok()) return taken;
    for (size_t i = 0; i < before.size(); ++i) values_[i][row_] = before[i];
    return RejectRow(taken, {.text = objects_.back()});
  }

  // A field whose column is not wanted, as with --columns, is passed over.
  Status TakeFields(Spelt array, Spelt named) {
    std::vector<std::string> names = named.starts_with('[') ? std::vector<std::string>() : names_;
    for (const auto& [none, name] : named.starts_with('[') ? MembersOf(named) : Members()) {
      ARROW_ASSIGN_OR_RAISE(names.emplace_back(), TextOf(name));
    }
    const Members fields = MembersOf(array);
    Status fault;
    if (fields.size() != names.size()) {
      fault = Error("there are {} fields for the {} columns {}; join, add or remove some",
                    fields.size(), names.size(), fmt::join(names, ", "));
    }
    for (size_t i = 0; i < fields.size() && fault.ok(); ++i) {
      if (names[i].empty() && !IsNull(fields[i].second) && fields[i].second != R"("")")
        fault = Error("field {} has no name; make it null", i + 1);
    }
    if (fault.ok()) {
      for (size_t i = 0; i < fields.size(); ++i) {
        // Of two names that are alike, the exact one has the column.
        const std::optional<size_t> index = FindName(names_, names[i]);
        if (index && FindName(names, names_[*index]) == i) values_[*index][row_] = fields[i].second;
      }
      return fault;
    }
    Original::Fields texts(fields.size());
    for (size_t i = 0; i < fields.size(); ++i) {
      if (!IsNull(fields[i].second)) ARROW_RETURN_NOT_OK(TextOf(fields[i].second).Value(&texts[i]));
    }
    return RejectRow(fault, {std::move(names), std::move(texts)});
  }

  Status RejectRow(const Status& fault, Original original) const {
    return Reject(row_, "", "unmended",
                  [&] { return WithOriginal(AboutRow(row_, fault), std::move(original)); });
  }

  const std::string& name_;
  std::span<const Line> rest_;
  const Schema& columns_;
  std::vector<std::string> names_;
  const Rules& rules_;
  // Of the latest batch.
  std::span<const Line> lines_;
  int64_t row_ = 0;
  std::vector<std::vector<Spelt>> values_;  // By column, and then by row.
  std::deque<std::string> objects_;
};

class MendedSnapshot final : public Snapshot {
 public:
  MendedSnapshot(const std::string& name, const Schema& columns, int64_t rows)
      : name_(name), columns_(columns), rows_(rows) {}

  const Schema& schema() const override { return columns_; }
  Result<std::vector<Split>> Divide(int /*wanted*/) override {
    return std::vector<Split>{{.ranges = {name_}}};
  }
  std::optional<int64_t> EstimateRows() override { return rows_; }
  Result<std::optional<int64_t>> CountRows() override { return rows_; }
  std::string Name() const override { return "the mended rows of " + name_; }

 private:
  const std::string& name_;
  const Schema& columns_;
  int64_t rows_;
};

class MendedSource final : public Source {
 public:
  MendedSource(MendedRows rows, Rules rules) : rows_(std::move(rows)), rules_(std::move(rules)) {
    for (int64_t number = 0; const std::string_view line : SplitOn(rows_.text, '\n')) {
      if (++number > 1 && !Trim(line).empty()) lines_.push_back({number, Trim(line)});
    }
  }

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    columns_ = rows_.choose_columns(request.sink_schema);
    return std::make_unique<MendedSnapshot>(rows_.name, columns_, std::ssize(lines_));
  }

  Result<std::unique_ptr<Reader>> Read(const Split& /*split*/, std::stop_token /*stop*/) override {
    return std::make_unique<MendedReader>(rows_.name, lines_, columns_, rules_);
  }

 private:
  MendedRows rows_;
  Rules rules_;
  std::vector<Line> lines_;
  Schema columns_;
};

}  // namespace

std::unique_ptr<Source> MakeSource(MendedRows rows, Rules rules) {
  return std::make_unique<MendedSource>(std::move(rows), std::move(rules));
}

}  // namespace ladle::dataset

#include <map>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/strings.h"
#include "dataset/cells.h"
#include "hive/functions/json.h"
#include "values/original.h"

namespace ladle::dataset {
namespace {

constexpr size_t kMostRows = 512;
// Objects that have data for keys would make a column of each.
constexpr size_t kMostKeys = 2000;
constexpr int kDeepest = 1000;  // What VisitJsonObject() takes.

// Whether `text` ends with the bracket that follows its last value, which ends at `end`.
bool EndsAfter(std::string_view text, const char* end) {
  return Trim({end, text.end()}).size() == 1;
}

Form FormOf(char first) {
  if (first == '"') return Form::kString;
  if (first == '{' || first == '[') return Form::kNested;
  return first == 't' || first == 'f' ? Form::kBoolean : Form::kNumber;
}

class JsonCells final : public CellReader {
 public:
  JsonCells(RecordReader lines, std::string url, std::span<const std::string> names,
            bool adds_names)
      : lines_(std::move(lines)), url_(std::move(url)), adds_names_(adds_names) {
    for (const std::string& name : names) Add(name);
  }

  Result<CellBatch*> Next() override {
    scratch_.Clear();
    batch_.lines.clear();
    batch_.faults.clear();
    for (CellColumn& column : batch_.columns) {
      column.cells.clear();
      column.forms.clear();
    }
    for (size_t bytes = 0; batch_.lines.size() < kMostRows && bytes < kBatchBytes;) {
      line_.Clear();
      ARROW_ASSIGN_OR_RAISE(const size_t found, lines_.Next(&line_));
      if (found == 0) break;
      const std::string_view line = Trim(line_.bytes());
      if (line.empty()) continue;
      bytes += line.size();
      const size_t width = batch_.columns.size();
      if (const Status taken = TakeRow(scratch_.Copy(line)); !taken.ok()) {
        if (!lines_.passes_faults() || batch_.columns.size() >= kMostKeys)
          return At(PlaceOf(url_, lines_.line()), taken);
        DropRow(width);
        batch_.faults.push_back(
            WithOriginal(AboutRow(std::ssize(batch_.lines), taken), {.text = std::string(line)}));
      }
      batch_.lines.push_back(lines_.line());
    }
    for (CellColumn& column : batch_.columns) Extend(column, batch_.lines.size());
    return batch_.lines.empty() ? nullptr : &batch_;
  }

 private:
  static void Extend(CellColumn& column, size_t rows) {
    column.cells.resize(rows);
    column.forms.resize(rows);
  }

  void Add(std::string_view name) {
    indexes_.emplace(name, batch_.columns.size());
    batch_.columns.push_back({.name = std::string(name)});
  }

  // Also the columns that only it has brought, which are those from `width` on.
  void DropRow(size_t width) {
    for (; batch_.columns.size() > width; batch_.columns.pop_back())
      indexes_.erase(batch_.columns.back().name);
    for (CellColumn& column : batch_.columns) Extend(column, batch_.lines.size());
  }

  Status TakeRow(std::string_view line) {
    if (lines_.passes_faults() && !IsUtf8(line))
      return Error("{} is not UTF-8; correct it", Shown(line));
    Status status;
    const char* end = line.data() + 1;
    next_ = 0;
    const bool is_object = hive::VisitJsonObject(line, [&](auto name, auto value) {
      if (status.ok()) status = Take(name, value);
      end = value.end();
    });
    if (is_object && EndsAfter(line, end)) return status;
    if (line.starts_with('[') || line == "{") {
      return Error(
          "JSON Lines has one object on each line, and this {}; convert the file with jq -c '{}'",
          line == "{" ? "takes several" : "is an array", line == "{" ? "." : ".[]");
    }
    const bool may_be_deep =
        std::ranges::count(line, '[') + std::ranges::count(line, '{') > kDeepest;
    return Error("{} is not one JSON object{}; correct it", Shown(line),
                 may_be_deep ? fmt::format(", or is nested more than {} deep", kDeepest) : "");
  }

  // Of a string's contents, which have their quotes on either side.
  Result<std::string_view> Unescaped(std::string_view escaped) {
    if (escaped.find('\\') == escaped.npos) return escaped;
    // Hive's own would make something of any escape.
    const auto parsed = nlohmann::json::parse(escaped.begin() - 1, escaped.end() + 1, nullptr,
                                              /*allow_exceptions=*/false);
    if (parsed.is_string()) return scratch_.Copy(parsed.get_ref<const std::string&>());
    return Error("the string {} has an escape that JSON lacks; correct it", Shown(escaped));
  }

  // Null if it is not wanted.
  Result<CellColumn*> ColumnNamed(std::string_view name) {
    // Most lines have their keys in one order.
    if (next_ >= batch_.columns.size() || batch_.columns[next_].name != name) {
      if (const auto found = indexes_.find(name); found != indexes_.end()) {
        next_ = found->second;
      } else if (!adds_names_) {
        return nullptr;
      } else if (next_ = batch_.columns.size(); next_ < kMostKeys) {
        Add(name);
      } else {
        return Error("the objects have more than {} keys; put those that are data in a nested one",
                     kMostKeys);
      }
    }
    return &batch_.columns[next_++];
  }

  Status Take(std::string_view escaped_name, std::string_view value) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view name, Unescaped(escaped_name));
    ARROW_ASSIGN_OR_RAISE(CellColumn * column, ColumnNamed(name));
    if (column == nullptr) return Status::OK();
    const size_t row = batch_.lines.size();
    if (column->cells.size() > row)
      return Error("the key {} is there twice; keep one", Shown(name));
    if (column->cells.size() < row) Extend(*column, row);
    const Form form = FormOf(value[0]);
    if (form == Form::kString) {
      ARROW_ASSIGN_OR_RAISE(value, Unescaped(value.substr(1, value.size() - 2)));
    } else if (value[0] == 'n') {
      value = {};
    }
    column->cells.push_back(value);
    column->forms.push_back(form);
    return Status::OK();
  }

  RecordReader lines_;
  std::string url_;
  bool adds_names_;
  std::map<std::string, size_t, std::less<>> indexes_;
  size_t next_ = 0;
  ByteBuffer line_;
  text::Scratch scratch_;
  CellBatch batch_;
};

}  // namespace

std::unique_ptr<CellReader> ReadJsonCells(RecordReader lines, std::string url,
                                          std::span<const std::string> names, bool adds_names) {
  return std::make_unique<JsonCells>(std::move(lines), std::move(url), names, adds_names);
}

bool IsNestedJson(std::string_view text) {
  if (text.empty() || FormOf(text[0]) != Form::kNested || Trim(text) != text) return false;
  const char* end = text.data() + 1;
  const auto visit = text[0] == '{' ? hive::VisitJsonObject : hive::VisitJsonArray;
  return visit(text, [&](auto /*name*/, auto value) { end = value.end(); }) && EndsAfter(text, end);
}

}  // namespace ladle::dataset

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "dataset/cells.h"
#include "dataset/fields.h"
#include "values/original.h"

namespace ladle::dataset {
namespace {

constexpr size_t kBatchRows = 2048;

class CsvCells final : public CellReader {
 public:
  CsvCells(RecordReader records, const Layout& layout, std::span<const std::string> names,
           std::shared_ptr<Summary> summary)
      : records_(std::move(records)),
        layout_(layout),
        summary_(std::move(summary)),
        places_(layout.names.size()) {
    batch_.columns.resize(names.size());
    for (size_t i = 0; i < names.size(); ++i) {
      batch_.columns[i].name = names[i];
      const size_t position = std::ranges::find(layout.names, names[i]) - layout.names.begin();
      places_.at(position) = &batch_.columns[i].cells;
    }
  }

  Result<CellBatch*> Next() override {
    ARROW_RETURN_NOT_OK(ReadRecords());
    const size_t rows = batch_.lines.size();
    if (rows == 0) return nullptr;
    for (CellColumn& column : batch_.columns) column.cells.resize(rows);
    Fields fields(text_, layout_.dialect);
    for (size_t row = 0; row < rows; ++row) {
      for (size_t position = 0; position < places_.size(); ++position) {
        const Fields::Field field = fields.Next();
        if (places_[position] != nullptr) {
          (*places_[position])[row] = text::NullIf(IsNull(field), field.text);
        } else if (IsStray(position, field)) {
          return At(PlaceOf(layout_.url, batch_.lines[row]), Nameless(position, field.text));
        }
      }
    }
    return &batch_;
  }

 private:
  bool IsNull(const Fields::Field& field) const {
    return !field.is_quoted && (field.text.empty() || field.text == layout_.null_marker);
  }

  bool IsStray(size_t position, const Fields::Field& field) const {
    return layout_.names[position].empty() && !IsNull(field) && !Trim(field.text).empty();
  }

  // Where faults are passed: what is wrong with the latest record, if anything.
  Status Judge(std::string_view plain, size_t count) const {
    const std::string_view written = records_.written();
    Original original = {layout_.names,
                         std::string(written.substr(0, written.find_last_not_of("\r\n") + 1))};
    Status fault = records_.fault();
    if (fault.ok()) {
      ByteBuffer record;
      record.Append(std::string(plain) + "\n");
      Fields fields(record, layout_.dialect);
      Original::Fields texts(count);
      for (size_t i = 0; i < count; ++i) {
        const Fields::Field field = fields.Next();
        if (!IsNull(field)) texts[i] = field.text;
        if (count == places_.size() && IsStray(i, field)) fault = Nameless(i, field.text);
      }
      if (count != places_.size()) fault = Ragged(count);
      original.text = std::move(texts);
    }
    if (fault.ok()) return fault;
    return WithOriginal(AboutRow(std::ssize(batch_.lines), fault), std::move(original));
  }

  Status ReadRecords() {
    const size_t width = layout_.names.size();
    const bool has_nameless = std::ranges::count(layout_.names, "") > 0;
    batch_.lines.clear();
    batch_.faults.clear();
    text_.Clear();
    int64_t empty_rows = 0;
    while (text_.size() < kBatchBytes && batch_.lines.size() < kBatchRows) {
      const size_t start = text_.size();
      ARROW_ASSIGN_OR_RAISE(const size_t fields, records_.Next(&text_));
      if (fields == 0) break;
      // With one column, an empty line is how NULL is written.
      const bool may_be_kept = fields == width && (width == 1 || layout_.keeps_empty_rows);
      const bool is_broken = !records_.fault().ok();
      if (!may_be_kept && !is_broken && layout_.IsEmpty(text_.bytes().substr(start))) {
        text_.Keep(text_.bytes().data() + start);
        empty_rows += fields == width ? 1 : 0;
        continue;
      }
      if (fields != width || is_broken || has_nameless) [[unlikely]] {
        if (!records_.passes_faults()) {
          if (fields != width) return At(PlaceOf(layout_.url, records_.line()), Ragged(fields));
        } else if (Status fault = Judge(text_.bytes().substr(start), fields); !fault.ok()) {
          batch_.faults.push_back(std::move(fault));
          text_.Keep(text_.bytes().data() + start);
          text_.Append(std::string(width - 1, layout_.dialect.separator));
        }
      }
      text_.Append("\n");
      batch_.lines.push_back(records_.line());
    }
    if (empty_rows > 0)
      summary_->Count("Rows with no value, which only --keep-empty-rows copies", empty_rows);
    return Status::OK();
  }

  Status Ragged(size_t fields) const {
    const size_t width = layout_.names.size();
    return Error(
        "it has {} field{}, but line {} has {}; correct it{}, or say where the table starts "
        "with --skip, or what divides its fields with --separator",
        fields, fields == 1 ? "" : "s", layout_.top_line, width,
        fields > width
            ? " by quoting any value that holds " + Shown({&layout_.dialect.separator, 1})
            : "");
  }

  Status Nameless(size_t position, std::string_view cell) const {
    return Error(
        "field {} holds {}, but line {} gives it no name; name the columns with --names, or "
        "pass over lines above the header with --skip",
        position + 1, Shown(cell), layout_.top_line);
  }

  RecordReader records_;
  const Layout& layout_;
  std::shared_ptr<Summary> summary_;
  // Where the cells of each field go. Null if they are not wanted.
  std::vector<std::vector<std::string_view>*> places_;
  ByteBuffer text_;  // Of the latest batch.
  CellBatch batch_;
};

}  // namespace

std::unique_ptr<CellReader> ReadCsvCells(RecordReader records, const Layout& layout,
                                         std::span<const std::string> names,
                                         std::shared_ptr<Summary> summary) {
  return std::make_unique<CsvCells>(std::move(records), layout, names, std::move(summary));
}

}  // namespace ladle::dataset

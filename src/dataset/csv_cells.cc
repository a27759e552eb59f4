#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "dataset/cells.h"
#include "dataset/fields.h"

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
        const auto [cell, is_quoted] = fields.Next();
        const bool is_null = !is_quoted && (cell.empty() || cell == layout_.null_marker);
        if (places_[position] != nullptr) {
          (*places_[position])[row] = text::NullIf(is_null, cell);
        } else if (layout_.names[position].empty() && !is_null && !Trim(cell).empty()) {
          return Nameless(row, position, cell);
        }
      }
    }
    return &batch_;
  }

 private:
  Status ReadRecords() {
    const size_t width = layout_.names.size();
    batch_.lines.clear();
    text_.Clear();
    int64_t empty_rows = 0;
    while (text_.size() < kBatchBytes && batch_.lines.size() < kBatchRows) {
      const size_t start = text_.size();
      ARROW_ASSIGN_OR_RAISE(const size_t fields, records_.Next(&text_));
      if (fields == 0) break;
      // With one column, an empty line is how NULL is written.
      const bool may_be_kept = fields == width && (width == 1 || layout_.keeps_empty_rows);
      if (!may_be_kept && layout_.IsEmpty(text_.bytes().substr(start))) {
        text_.Keep(text_.bytes().data() + start);
        empty_rows += fields == width ? 1 : 0;
        continue;
      }
      if (fields != width) return Ragged(fields);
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
        "{}: it has {} field{}, but line {} has {}; correct it{}, or say where the table starts "
        "with --skip, or what divides its fields with --separator",
        PlaceOf(layout_.url, records_.line()), fields, fields == 1 ? "" : "s", layout_.top_line,
        width,
        fields > width
            ? " by quoting any value that holds " + Shown({&layout_.dialect.separator, 1})
            : "");
  }

  Status Nameless(size_t row, size_t position, std::string_view cell) const {
    return Error(
        "{}: field {} holds {}, but line {} gives it no name; name the columns with --names, or "
        "pass over lines above the header with --skip",
        PlaceOf(layout_.url, batch_.lines[row]), position + 1, Shown(cell), layout_.top_line);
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

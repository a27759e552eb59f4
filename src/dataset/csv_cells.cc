#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "dataset/cells.h"
#include "files/text/syntax.h"

namespace ladle::dataset {
namespace {

// Enough that starting DuckDB's reader is a small part of its work.
constexpr size_t kChunkBytes = size_t{3} << 20;
constexpr size_t kChunkCells = size_t{1} << 20;

class CsvCells final : public CellReader {
 public:
  CsvCells(RecordReader records, const Layout& layout, std::span<const std::string> names,
           query::CsvSplitter& splitter, std::shared_ptr<Summary> summary)
      : records_(std::move(records)),
        layout_(layout),
        splitter_(splitter),
        summary_(std::move(summary)) {
    for (const std::string& name : names) {
      wanted_.push_back(std::ranges::find(layout.names, name) - layout.names.begin());
      batch_.columns.push_back({.name = name});
    }
    for (size_t i = 0; i < layout.names.size(); ++i) {
      if (layout.names[i].empty()) wanted_.push_back(i);
    }
    nameless_end_ = wanted_.size();
    if (wanted_.empty()) wanted_.push_back(0);
  }

  Result<CellBatch*> Next() override {
    Batch rows;
    while (true) {
      if (fields_ != nullptr) {
        ARROW_ASSIGN_OR_RAISE(rows, At(layout_.url, fields_->Next()));
      }
      const size_t count = rows == nullptr ? 0 : rows->num_rows();
      if (rows == nullptr ? taken_ != lines_.size() : taken_ + count > lines_.size()) {
        return Error("{}: the rows from here on were miscounted; this is a fault in Ladle",
                     PlaceOf(layout_.url, lines_[0]));
      }
      if (rows != nullptr) break;
      ARROW_RETURN_NOT_OK(ReadChunk());
      if (lines_.empty()) return nullptr;
    }
    const auto lines = std::span(lines_).subspan(taken_, rows->num_rows());
    batch_.lines.assign(lines.begin(), lines.end());
    taken_ += lines.size();
    scratch_.Clear();
    for (size_t i = 0; i < nameless_end_; ++i) {
      const ColumnView view(*rows->column_data()[i]);
      if (i < batch_.columns.size()) {
        Fill(view, batch_.columns[i].cells);
      } else {
        ARROW_RETURN_NOT_OK(CheckEmpty(view, wanted_[i]));
      }
    }
    return &batch_;
  }

 private:
  Status ReadChunk() {
    const size_t width = layout_.names.size();
    fields_.reset();
    lines_.clear();
    taken_ = 0;
    text_.Clear();
    text_.Append(text::kByteOrderMark);
    int64_t empty_rows = 0;
    while (text_.size() < kChunkBytes && lines_.size() * width < kChunkCells) {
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
      lines_.push_back(records_.line());
    }
    if (empty_rows > 0)
      summary_->Count("Rows with no value, which only --keep-empty-rows copies", empty_rows);
    if (lines_.empty()) return Status::OK();
    return At(layout_.url, splitter_.Split(text_.bytes(), layout_.Syntax(), wanted_))
        .Value(&fields_);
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

  void Fill(const ColumnView& view, std::vector<std::string_view>& cells) {
    const char* next = scratch_.Copy(view.AllBytes()).data();
    cells.resize(view.rows());
    for (const int32_t* offset = view.offsets(); std::string_view& cell : cells) {
      cell = {next, static_cast<size_t>(offset[1] - offset[0])};
      next += cell.size();
      ++offset;
    }
    for (int64_t row = 0; view.has_nulls() && row < view.rows(); ++row)
      cells[row] = text::NullIf(view.IsNull(row), cells[row]);
  }

  Status CheckEmpty(const ColumnView& view, size_t position) const {
    for (int64_t row = 0; row < view.rows(); ++row) {
      if (view.IsNull(row) || Trim(view.Bytes(row)).empty()) continue;
      return Error(
          "{}: field {} holds {}, but line {} gives it no name; name the columns with --names, or "
          "pass over lines above the header with --skip",
          PlaceOf(layout_.url, batch_.lines[row]), position + 1, Shown(view.Bytes(row)),
          layout_.top_line);
    }
    return Status::OK();
  }

  RecordReader records_;
  const Layout& layout_;
  query::CsvSplitter& splitter_;
  std::shared_ptr<Summary> summary_;
  std::vector<size_t> wanted_;  // The batch's columns, and then those that have no name.
  size_t nameless_end_ = 0;
  // Of the latest chunk.
  ByteBuffer text_;
  std::vector<int64_t> lines_;
  size_t taken_ = 0;
  std::unique_ptr<Reader> fields_;

  text::Scratch scratch_;
  CellBatch batch_;
};

}  // namespace

std::unique_ptr<CellReader> ReadCsvCells(RecordReader records, const Layout& layout,
                                         std::span<const std::string> names,
                                         query::CsvSplitter& splitter,
                                         std::shared_ptr<Summary> summary) {
  return std::make_unique<CsvCells>(std::move(records), layout, names, splitter,
                                    std::move(summary));
}

}  // namespace ladle::dataset

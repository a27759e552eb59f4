#include "files/text/writer.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "files/codec.h"
#include "files/serde/rows.h"
#include "files/text/encoder.h"
#include "values/rejection.h"

namespace ladle::text {
namespace {

// A batch is encoded in slices of about this many cells, which stay in cache until they are joined.
constexpr size_t kSliceCells = size_t{16} * 1024;
constexpr size_t kOutputBytes = size_t{512} * 1024;

// The delimiter and enclosers between two fields.
class Joint {
 public:
  static constexpr size_t kRoom = 16;

  Joint() = default;
  explicit Joint(std::string_view text) : size_(text.copy(bytes_.data(), kRoom)) {}

  char* CopyTo(char* out) const {
    std::memcpy(out, bytes_.data(), kRoom);
    return out + size_;
  }

 private:
  std::array<char, kRoom> bytes_{};
  size_t size_ = 0;
};

struct Layout {
  std::string encloser;  // Of every field.
  std::string header;
  std::string footer;
  Pack pack;
};

// Writers hold no rows between calls and share this, so memory does not grow with their number.
struct Workspace {
  std::vector<std::string_view> cells;
  Scratch scratch;
  std::unique_ptr<char[]> output = std::make_unique_for_overwrite<char[]>(kOutputBytes + kPadding);
  size_t used = 0;
};

class TextWriter final : public Writer {
 public:
  template <typename Dialect>
  static Result<std::unique_ptr<Writer>> Open(
      const Location& file, const Dialect& format, const Layout& layout, Codec codec,
      const Schema& schema, const Rules& rules,
      std::unique_ptr<serde::RowEncoder> whole_rows = nullptr) {
    ARROW_ASSIGN_OR_RAISE(const Syntax syntax, Syntax::Of(format));
    auto writer = std::make_unique<TextWriter>();
    writer->whole_rows_ = std::move(whole_rows);
    for (size_t i = 0; i < schema.size() && writer->whole_rows_ == nullptr; ++i) {
      ARROW_ASSIGN_OR_RAISE(writer->encoders_.emplace_back(),
                            MakeEncoder(schema, i, format, rules));
    }
    writer->before_ = Joint(layout.encloser);
    writer->between_ = Joint(layout.encloser + syntax.field_delimiter + layout.encloser);
    writer->after_ = Joint(layout.encloser + syntax.record_delimiter);
    writer->footer_ = layout.footer;
    ARROW_ASSIGN_OR_RAISE(writer->file_, layout.pack ? layout.pack() : file.Create());
    ARROW_ASSIGN_OR_RAISE(writer->stream_, Compress(codec, writer->file_));
    ARROW_RETURN_NOT_OK(writer->Emit(layout.header));
    writer->location_ = file;
    return writer;
  }

  Status Write(const arrow::RecordBatch& batch) override {
    thread_local Workspace space;
    space.used = 0;
    // The odd size keeps the cells of a row out of each other's way in the cache.
    const auto slice_rows =
        static_cast<int64_t>(kSliceCells / std::max(batch.num_columns(), 4) / 8 * 8 + 36);
    for (int64_t first = 0; first < batch.num_rows(); first += slice_rows) {
      const int64_t rows = std::min(slice_rows, batch.num_rows() - first);
      const RowContext slice = {[first](int64_t row) { return first + row; }};
      ARROW_RETURN_NOT_OK(Within(slice, [&] { return Encode(batch, first, rows, space); }));
      if (!Rejections::IsTrial()) ARROW_RETURN_NOT_OK(Join(space, rows));
      space.scratch.Clear();
    }
    rows_ += batch.num_rows();
    return Emit({space.output.get(), space.used});
  }

  Result<int64_t> BytesWritten() const override { return file_->Tell(); }

  Result<Receipt> Finish() override {
    ARROW_RETURN_NOT_OK(Emit(footer_));
    ARROW_RETURN_NOT_OK(stream_->Close());
    ARROW_ASSIGN_OR_RAISE(const int64_t bytes, BytesWritten());
    return Receipt{.rows = rows_, .bytes = bytes, .staged = location_.Name()};
  }

 private:
  Status Encode(const arrow::RecordBatch& batch, int64_t first, int64_t rows, Workspace& space) {
    if (whole_rows_ != nullptr) {
      space.cells.resize(rows);
      return whole_rows_->Encode(*batch.Slice(first, rows), space.cells, space.scratch);
    }
    space.cells.resize(encoders_.size() * rows);
    for (size_t i = 0; i < encoders_.size(); ++i) {
      const ColumnData column = batch.column_data(static_cast<int>(i))->Slice(first, rows);
      const Cells cells = Cells(space.cells).subspan(i * rows, rows);
      ARROW_RETURN_NOT_OK(encoders_[i]->Encode(column, cells, space.scratch));
    }
    return Status::OK();
  }

  Status Join(Workspace& space, size_t rows) {
    char* const begin = space.output.get();
    const char* const limit = begin + kOutputBytes - 2 * Joint::kRoom;
    char* out = begin + space.used;
    // Copies, which the compiler can keep in registers while we store bytes.
    const Joint before = before_;
    const Joint between = between_;
    const Joint after = after_;
    const std::span<const std::string_view> cells = space.cells;
    for (size_t row = 0; row < rows; ++row) {
      out = before.CopyTo(out);
      for (size_t at = row;;) {
        const std::string_view cell = cells[at];
        if (std::ssize(cell) < limit - out) [[likely]] {
          out = CopyPadded<kPadding / 2>(out, cell);
        } else {
          ARROW_RETURN_NOT_OK(Emit({begin, std::exchange(out, begin)}));
          ARROW_RETURN_NOT_OK(Emit(cell));
        }
        at += rows;
        if (at >= cells.size()) break;
        out = between.CopyTo(out);
      }
      out = after.CopyTo(out);
    }
    space.used = out - begin;
    return Status::OK();
  }

  Status Emit(std::string_view text) {
    if (text.empty()) return Status::OK();
    // Readers drop one byte-order mark, so a first value that starts with one needs another.
    if (std::exchange(is_empty_, false) && text.starts_with(kByteOrderMark)) {
      ARROW_RETURN_NOT_OK(stream_->Write(kByteOrderMark));
    }
    return stream_->Write(text);
  }

  // One or the other.
  std::vector<std::unique_ptr<ColumnEncoder>> encoders_;
  std::unique_ptr<serde::RowEncoder> whole_rows_;
  Joint before_;
  Joint between_;
  Joint after_;
  std::string footer_;
  Location location_;
  OutputFile file_;
  std::shared_ptr<arrow::io::OutputStream> stream_;
  bool is_empty_ = true;
  int64_t rows_ = 0;
};

}  // namespace

Result<std::unique_ptr<Writer>> OpenWriter(const Location& file, const SqoopText& format,
                                           Codec codec, const Schema& schema, const Rules& rules) {
  const Layout layout = {.encloser = format.enclose_all ? format.encloser : ""};
  return TextWriter::Open(file, format, layout, codec, schema, rules);
}

Result<std::unique_ptr<Writer>> OpenWriter(const Location& file, const HiveText& format,
                                           Codec codec, const Schema& schema, const Rules& rules) {
  // Hive writes no such lines, and so loses the rows that it later skips in their place.
  Layout layout = {.footer = std::string(format.footer_lines, '\n')};
  if (format.header_lines > 0) {
    const std::string delimiter = serde::DelimiterOf(format);
    for (const Column& column : schema) layout.header += column.name + delimiter;
    layout.header.resize(layout.header.size() - delimiter.size());
    std::erase_if(layout.header, [](char c) { return c == '\n' || c == '\r'; });
    layout.header.append(format.header_lines, '\n');
  }
  std::unique_ptr<serde::RowEncoder> whole_rows;
  if (!serde::IsPlainlyDelimited(format)) {
    ARROW_ASSIGN_OR_RAISE(whole_rows, serde::MakeRowEncoder(format, schema, rules));
  }
  return TextWriter::Open(file, format, layout, codec, schema, rules, std::move(whole_rows));
}

Result<std::unique_ptr<Writer>> OpenWriter(const Location& file, const Sqoop2Text& format,
                                           Codec codec, const Schema& schema, const Rules& rules,
                                           Pack pack) {
  return TextWriter::Open(file, format, {.pack = std::move(pack)}, codec, schema, rules);
}

}  // namespace ladle::text

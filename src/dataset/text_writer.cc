#include "dataset/text_writer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "dataset/layout.h"
#include "dataset/value_text.h"
#include "files/codec.h"
#include "files/text/syntax.h"
#include "files/text/window.h"
#include "values/constraints.h"
#include "values/rejection.h"

namespace ladle::dataset {
namespace {

class TextWriter final : public Writer {
 public:
  TextWriter(const TargetSpec& spec, const TextStyle& style, Schema schema, Rules rules)
      : spec_(spec),
        line_end_(style.has_crlf ? "\r\n" : "\n"),
        schema_(std::move(schema)),
        rules_(std::move(rules)) {
    for (const char c : {spec.separator, '"', '\r', '\n'}) Watch(c, true);
  }

  Status Open(const Location& file, const std::optional<DataFile>& continued) {
    name_ = file.Name();
    ARROW_ASSIGN_OR_RAISE(file_, file.Create());
    ARROW_ASSIGN_OR_RAISE(stream_, Compress(spec_.codec, file_));
    // A reader must not take another character for the separator: in the header, or where a line
    // has none to outvote it.
    for (const char c : kUsualSeparators) Watch(c, true);
    for (const Column& column : schema_) {
      std::string& before = joints_.emplace_back();
      if (spec_.kind == FileKind::kJsonLines) {
        AppendJsonString(column.name, before += joints_.size() == 1 ? '{' : ',');
        before += ':';
      } else {
        if (joints_.size() > 1) before = spec_.separator;
        AppendField(column.name, text_ += before);
      }
    }
    for (const char c : kUsualSeparators) Watch(c, schema_.size() == 1 || c == spec_.separator);
    if (spec_.kind == FileKind::kCsv && spec_.has_header && !continued) {
      text_ += line_end_;
    } else {
      text_.clear();
    }
    return continued ? Continue(*continued) : Status::OK();
  }

  Status Write(const arrow::RecordBatch& batch) override {
    arrow::ArrayDataVector columns = batch.column_data();
    std::vector<ValuePrinter> printers;
    for (size_t i = 0; i < schema_.size(); ++i) {
      // Hive's text may hold any bytes.
      if (schema_[i].type.kind == Kind::kString) {
        const Column text = {.name = schema_[i].name, .type = Type::Of(Kind::kString)};
        ARROW_ASSIGN_OR_RAISE(columns[i], Constrain(columns[i], text, rules_));
      }
      printers.emplace_back(schema_[i], *columns[i]);
    }
    for (int64_t row = 0; row < batch.num_rows(); ++row) {
      if (spec_.kind == FileKind::kJsonLines) {
        for (size_t i = 0; i < printers.size(); ++i)
          printers[i].AppendJson(row, text_ += joints_[i]);
        text_ += '}';
      } else {
        ARROW_RETURN_NOT_OK(AppendRecord(printers, row));
      }
      text_ += line_end_;
    }
    rows_ += batch.num_rows();
    return text_.size() < kBatchBytes ? Status::OK() : Flush();
  }

  Result<Receipt> Finish() override {
    ARROW_RETURN_NOT_OK(Flush());
    ARROW_RETURN_NOT_OK(stream_->Close());
    ARROW_ASSIGN_OR_RAISE(const int64_t bytes, file_->Tell());
    return Receipt{.rows = rows_, .bytes = bytes, .staged = name_};
  }

 private:
  void Watch(char c, bool is_watched) { is_watched_[static_cast<uint8_t>(c)] = is_watched; }

  Status Flush() {
    if (!text_.empty()) ARROW_RETURN_NOT_OK(stream_->Write(text_));
    text_.clear();
    return Status::OK();
  }

  Status Continue(const DataFile& old) {
    ARROW_ASSIGN_OR_RAISE(text::Window window, text::Window::Open(old, 0));
    char last = '\n';
    while (!window.is_last()) {
      ARROW_RETURN_NOT_OK(window.Advance(window.text().size()));
      if (window.text().empty()) continue;
      ARROW_RETURN_NOT_OK(stream_->Write(window.text()));
      last = window.text().back();
    }
    if (last != '\n' && last != '\r') text_ += line_end_;
    return Status::OK();
  }

  // Quotes tell the empty string from NULL.
  void AppendField(std::string_view value, std::string& out) const {
    bool needs_quotes = value.empty() || value.front() == ' ' || value.back() == ' ' ||
                        value.front() == '\t' || value.starts_with(text::kByteOrderMark);
    for (const unsigned char c : value) needs_quotes |= is_watched_[c];
    if (!needs_quotes) {
      out += value;
      return;
    }
    out += '"';
    for (size_t at = 0; (at = value.find('"')) != value.npos; value.remove_prefix(at + 1))
      (out += value.substr(0, at + 1)) += '"';
    (out += value) += '"';
  }

  Status AppendRecord(std::span<ValuePrinter> printers, int64_t row) {
    bool has_value = false;
    for (size_t i = 0; i < printers.size(); ++i) {
      if (i > 0) text_ += spec_.separator;
      if (printers[i].IsNull(row)) continue;
      AppendField(printers[i].Text(row), text_);
      has_value = true;
    }
    if (has_value || printers.size() == 1 || spec_.keeps_empty_rows) return Status::OK();
    return Reject(row, "", "empty row", [&] {
      return AboutRow(row, Error("every value is NULL, and such a row of CSV is read as none; add "
                                 "--keep-empty-rows, also when reading it, or use another format"));
    });
  }

  const TargetSpec& spec_;
  std::string_view line_end_;
  Schema schema_;
  Rules rules_;
  std::array<bool, 256> is_watched_{};
  std::vector<std::string> joints_;  // What comes before each value.
  std::string name_;
  OutputFile file_;
  std::shared_ptr<arrow::io::OutputStream> stream_;
  std::string text_;
  int64_t rows_ = 0;
};

}  // namespace

Result<std::unique_ptr<Writer>> OpenTextWriter(const Location& file, const TargetSpec& spec,
                                               const TextStyle& style, const Schema& schema,
                                               const Rules& rules) {
  auto writer = std::make_unique<TextWriter>(spec, style, schema, rules);
  ARROW_RETURN_NOT_OK(writer->Open(file, style.continued));
  return writer;
}

}  // namespace ladle::dataset

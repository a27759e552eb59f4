#include "cli/hive/printer.h"

#include <cerrno>
#include <cstdio>

#include "hive/functions/printing.h"

namespace ladle::hive_cli {
namespace {

bool Emit(std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() &&
         std::fflush(stdout) == 0;
}

Status WriteFailure() { return SystemError("cannot write to standard output"); }

}  // namespace

Status Printer::Start(const Schema& columns, std::vector<bool> constants) {
  constants_ = std::move(constants);
  columns_ = columns;
  if (layout_ == Layout::kTable) table_.emplace(columns_, constants_);
  // The header waits for the first rows, so a query that fails at once prints nothing.
  for (size_t i = 0; layout_ == Layout::kHeadedRows && i < columns.size(); ++i) {
    text_ += columns[i].name + (i + 1 < columns.size() ? '\t' : '\n');
  }
  return Status::OK();
}

Status Printer::Write(const arrow::RecordBatch& batch) {
  if (table_) {
    table_->Add(batch, text_);
  } else {
    hive::PrintRows(columns_, batch, text_, constants_);
  }
  rows_ += batch.num_rows();
  return Flush();
}

Status Printer::Finish() {
  if (table_) table_->Finish(text_);
  return Flush();
}

Status Printer::Flush() {
  ARROW_RETURN_NOT_OK(PrintRows(text_, lost_reader_));
  text_.clear();
  return Status::OK();
}

Status PrintRows(std::string_view text, bool& lost_reader) {
  if (Emit(text)) return Status::OK();
  lost_reader = errno == EPIPE;
  return WriteFailure();
}

Status Print(std::string_view text) {
  return Emit(text) || errno == EPIPE ? Status::OK() : WriteFailure();
}

}  // namespace ladle::hive_cli

// Rows on standard output, as Hive prints them or as a table.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "cli/hive/table_printer.h"
#include "hive/embedded/warehouse.h"

namespace ladle::hive_cli {

// For one statement.
class Printer final : public hive::Results {
 public:
  enum class Layout { kRows, kHeadedRows, kTable };

  explicit Printer(Layout layout) : layout_(layout) {}

  Status Start(const Schema& columns, std::vector<bool> constants) override;
  Status Write(const arrow::RecordBatch& batch) override;
  void Report(std::string line) override { reports_.push_back(std::move(line)); }

  // Call it once the statement has succeeded.
  Status Finish();

  int64_t rows() const { return rows_; }
  const std::vector<std::string>& reports() const { return reports_; }
  // Whether a write failed because the reader of a pipe has had enough, as `head` does.
  bool lost_reader() const { return lost_reader_; }

 private:
  Status Flush();

  Layout layout_;
  std::optional<TablePrinter> table_;
  Schema columns_;
  std::vector<bool> constants_;
  std::string text_;
  int64_t rows_ = 0;
  std::vector<std::string> reports_;
  bool lost_reader_ = false;
};

// Writes and flushes, so that the text keeps its place among messages and other programs' output.
Status Print(std::string_view text);
// The same, but it also fails once a pipe has lost its reader, so that the query can stop.
Status PrintRows(std::string_view text, bool& lost_reader);

}  // namespace ladle::hive_cli

// Rows as an aligned table, for a person at a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <arrow/record_batch.h>

#include "values/type.h"

namespace ladle::hive_cli {

// It holds a bounded number of rows, which decide the widths. If later ones need more room, they
// get a header of their own. The locale must be one of UTF-8.
class TablePrinter {
 public:
  // `constants` is for PrintCells().
  TablePrinter(Schema columns, std::vector<bool> constants);

  // Both append the lines that are ready.
  void Add(const arrow::RecordBatch& batch, std::string& out);
  void Finish(std::string& out);

 private:
  struct Cell {
    std::string text;
    size_t width = 0;
  };

  static Cell CellOf(std::string_view value);
  void AppendHeld(std::string& out);
  void AppendLine(const Cell* cells, std::string& out) const;
  void AppendRule(std::string& out) const;

  Schema columns_;
  std::vector<bool> constants_;
  std::vector<Cell> header_;
  std::vector<size_t> widths_;  // Empty until the first lines are out.
  std::vector<Cell> held_;      // Row after row.
  size_t held_bytes_ = 0;
};

}  // namespace ladle::hive_cli

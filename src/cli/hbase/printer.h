#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "hbase/gateway.h"
#include "hbase/page.h"

namespace ladle::hbase {

// Writes to standard output: a table with a header, or JSON Lines.
class Printer {
 public:
  enum class Form { kTable, kJsonLines };

  Printer(Form form, bool timestamps) : form_(form), timestamps_(timestamps) {}

  // A table has a line for each cell, and JSON Lines one for each row.
  Status PrintRows(std::span<const Row> rows);
  Status PrintFamilies(const std::string& table, bool enabled, std::span<const Family> families);
  Status PrintTables(std::span<const std::string> names) const;

 private:
  using Line = std::vector<std::string>;

  // The header is printed only once. A column never gets narrower.
  Status PrintTable(const Line& header, std::vector<Line> lines);

  Form form_;
  bool timestamps_;
  std::vector<size_t> widths_;
};

}  // namespace ladle::hbase

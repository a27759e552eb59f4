// Rows as Beeline prints them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "cli/beeline/connection.h"
#include "cli/beeline/options.h"

namespace ladle::beeline {

// For one statement.
class Printer final : public Results {
 public:
  using Output = std::function<Status(std::string_view text)>;

  Printer(const Preferences& preferences, const Allowances& allowed, Output output)
      : preferences_(preferences), allowed_(allowed), output_(std::move(output)) {}

  void Start(const Schema& columns) override;
  Status Write(const hive::TextRows& rows) override;
  // Call it once the statement has succeeded.
  Status Finish();

  bool has_columns() const { return !columns_.empty(); }
  int64_t rows() const { return rows_; }

 private:
  // A NULL has no data().
  using Cells = std::span<const std::string_view>;

  std::string_view Reword(std::string_view text, Kind kind, std::string& room) const;
  std::string_view Text(std::string_view cell) const;
  void Add(Cells cells);
  void AddSeparated(Cells cells, char delimiter);
  void AddQuoted(Cells cells, char delimiter);
  void AddVertical(Cells cells);
  void AddXml(Cells cells);
  void AddJson(Cells cells);
  Status AddHeldTableRows();
  std::string TableLine(std::string inside, char edge, char gap) const;
  Status Flush();

  const Preferences& preferences_;
  Allowances allowed_;
  Output output_;
  Schema columns_;
  std::string text_;
  int64_t rows_ = 0;
  Status refusal_;  // Of the first value that a reader would take for several.

  // A table's cells wait until their widths are known. The first rows decide those of the header.
  thrift::Texts held_;
  int64_t table_rows_ = 0;
  std::string rule_;
  std::string header_;
};

}  // namespace ladle::beeline

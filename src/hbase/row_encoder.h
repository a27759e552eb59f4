#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "hbase/cell_printer.h"
#include "hbase/mutations.h"
#include "hbase/placement.h"
#include "values/rules.h"

namespace ladle::hbase {

// How rows become puts.
struct Encoding {
  Schema schema;
  Placement placement;
  PutSpec::Manner manner = {};
  bool nulls_delete = false;
  size_t most_cell_bytes = 0;
  size_t most_row_bytes = 0;
  Rules rules;
};

// Makes batches into calls of about kCallBytes, and refuses the rows that HBase would. For one
// thread.
class RowEncoder {
 public:
  struct Takers {
    std::function<Status(std::string_view encoded)> call;
    std::function<void(std::string_view key, std::string_view encoded)> row;
  };

  // `encoding` must outlive it.
  static Result<RowEncoder> Make(const Encoding& encoding, Takers takers);

  Status Encode(const arrow::RecordBatch& batch);
  Status Flush();

 private:
  struct Texts {
    CellPrinter printer;
    std::span<const std::string_view> cells = {};
    // Of a map, which has a cell for each entry.
    const arrow::ArrayData* map = nullptr;
  };

  RowEncoder(const Encoding& encoding, Takers takers)
      : encoding_(encoding), takers_(std::move(takers)) {}

  Status EncodeRow(int64_t row);
  // These leave `is_refused_` set in a check.
  Status MakeKey(int64_t row);
  Status Put(int64_t row, size_t column, std::string_view cell, std::string_view value);
  Status PutEntries(int64_t row, const Placement::Place& place);
  Status PutSpare(int64_t row);
  Status RefuseRow(int64_t row, std::string_view kind, const std::string& message);

  const Encoding& encoding_;
  Takers takers_;
  std::vector<Texts> columns_;
  Mutations call_;
  std::string key_;
  size_t puts_ = 0;  // Of the row.
  bool is_refused_ = false;
  int64_t spared_ = 0;
};

}  // namespace ladle::hbase

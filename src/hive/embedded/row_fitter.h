// Makes the rows of another system into those that a TableWriter takes.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "hive/embedded/table_writer.h"
#include "values/batch.h"
#include "values/conversion.h"
#include "values/rules.h"

namespace ladle::hive::embedded {

struct Fitting {
  // By name, rows may leave columns NULL and may supply keys. By position they do neither.
  bool by_name = false;
  // The table's name for each column of the rows. If there are any, they beat names and positions.
  std::vector<std::string> names = {};
  // The types that values pass through on their way from `rows` to the table's columns, which are
  // given in the same order. May be empty.
  std::function<Result<Schema>(const Schema& rows, const Schema& wanted)> route;
  // What stands in for each \n, \r and \001 of text.
  std::optional<std::string> delimiter_replacement;
};

class RowFitter;

// What a RowFitter was made of, as a plain value.
struct SharedFitter {
  Schema rows;
  TableTarget target;
  bool by_name = false;
  std::vector<std::string> names;
  Schema routed;
  std::optional<std::string> delimiter_replacement;
  Rules rules;

  // This must outlive the result.
  Result<RowFitter> Make() const;
};

// For one thread.
class RowFitter {
 public:
  // Refuses columns that do not match the table's. `target` must outlive the result.
  static Result<RowFitter> Make(const Schema& rows, const TableTarget& target,
                                const Fitting& fitting, const Rules& rules);

  Result<Batch> Apply(const arrow::RecordBatch& batch);

  // Of what Apply() gives. A column has the name that it has in the rows.
  const Schema& schema() const { return schema_; }
  // The table's field for each column of the rows.
  const Schema& wanted() const { return wanted_; }
  // As in TableTarget.
  std::vector<Kind> Origins() const;

  SharedFitter Share() const {
    return {rows_, *target_, by_name_, names_, routed_, replacement_, rules_};
  }

 private:
  bool PrintsAsHex(size_t column) const;
  ColumnData Rewrite(size_t column, const ColumnData& data) const;
  Result<ColumnData> KeyTexts(size_t key, const ColumnData& values) const;

  const TableTarget* target_ = nullptr;
  Schema rows_;
  bool by_name_ = false;
  std::vector<std::string> names_;
  Rules rules_;
  std::optional<std::string> replacement_;
  // For each of the table's columns and then each key, the column of the rows that fills it.
  std::vector<std::optional<size_t>> sources_;
  Schema routed_;
  Schema wanted_;
  Schema schema_;
  std::shared_ptr<arrow::Schema> rewritten_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  Conversion to_route_;
  Conversion to_table_;
};

}  // namespace ladle::hive::embedded

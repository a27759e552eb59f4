// Values in the forms that CSV and JSON Lines give them, which read back as they were.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "values/batch.h"
#include "values/printer.h"
#include "values/type.h"

namespace ladle::dataset {

void AppendJsonString(std::string_view text, std::string& out);

// Looks at one column of a batch. Both arguments must outlive it.
class ValuePrinter {
 public:
  ValuePrinter(const Column& column, const arrow::ArrayData& data);

  bool IsNull(int64_t row) const { return type_.kind == Kind::kNull || view_.IsNull(row); }
  // Of a value that is not NULL; a nested one is JSON. It lasts until the next call.
  std::string_view Text(int64_t row);
  void AppendJson(int64_t row, std::string& out);

 private:
  std::string_view MomentText(int64_t row, bool is_json);
  void AppendNested(int64_t row, std::string& out);

  const Type& type_;
  bool holds_json_;
  ColumnView view_;
  int64_t first_;
  PrintFunction print_ = nullptr;
  std::vector<ValuePrinter> children_;
  std::string room_;
};

}  // namespace ladle::dataset

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "dataset/spec.h"
#include "files/text/bytes.h"
#include "values/parser.h"

namespace ladle::dataset {

// A ColumnParser that also takes people's spellings. For one thread.
class CellParser {
 public:
  // Is asked at the first date that needs it, and may have to read all the files to answer.
  using FindOrder = std::function<Result<DateOrder>()>;

  CellParser(const Column& column, bool decimal_comma, FindOrder find_order, const Rules& rules);

  // Changes the cells.
  Result<ColumnData> Parse(text::Cells cells);

 private:
  // Each gives the text in a form that the parser knows, or else as it is.
  Result<std::string_view> RespellMoment(std::string_view text);
  std::string_view RespellClock(std::string_view text);
  Result<std::string_view> RespellNumber(std::string_view text, int64_t row);

  Column column_;
  bool decimal_comma_;
  FindOrder find_order_;
  std::optional<DateOrder> order_;
  ColumnParser parser_;
  text::Scratch scratch_;
};

}  // namespace ladle::dataset

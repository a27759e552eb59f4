#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "hbase/buffer.h"
#include "hbase/spec.h"
#include "values/batch.h"
#include "values/conversion.h"

namespace ladle::hbase {

// The bytes that one flat column has in its cells. For one thread.
//
// Sqoop writes binary as hex pairs, and times as a clock shows them with a fraction always. A copy
// leaves binary as it is, and writes an instant in UTC with its offset.
class CellPrinter {
 public:
  static Result<CellPrinter> Make(const Column& column, PutSpec::Manner manner, const Rules& rules);

  // One for each row, with a null data() for NULL. They last until the next call.
  Result<std::span<const std::string_view>> Print(const ColumnData& data);

 private:
  template <typename PrintOne>
  void PrintEach(const ColumnView& view, size_t room, PrintOne print);

  Type type_;
  PutSpec::Manner manner_ = {};
  std::optional<Conversion> to_wall_clock_;
  Buffer texts_;
  std::vector<std::string_view> cells_;
};

}  // namespace ladle::hbase

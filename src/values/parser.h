#pragma once

#include <span>
#include <string_view>

#include "base/status.h"
#include "values/batch.h"
#include "values/rules.h"
#include "values/type.h"

namespace ladle {

// One field of text for each row. A field whose data() is null stands for NULL.
using Fields = std::span<const std::string_view>;

// Reads the forms of printer.h, and the others that Sqoop's export accepts, into one flat column.
// Refuses a field that does not parse or does not fit. Rounds a number to the column's scale and
// cuts a time to its fraction, and counts those in the summary. For one thread.
class ColumnParser {
 public:
  // What a column without a zone makes of a time with one. The second puts it on the job's clock.
  enum Offsets { kRefuseOffsets, kApplyOffsets };

  ColumnParser(Column column, Rules rules, Offsets offsets = kRefuseOffsets);

  // Faster if `padded`: ColumnBuilder::kPadding bytes may be read past the end of each field.
  Result<ColumnData> Parse(Fields fields, bool padded = false);

 private:
  Column column_;
  Rules rules_;
  Offsets offsets_;
  ColumnBuilder builder_;
};

}  // namespace ladle

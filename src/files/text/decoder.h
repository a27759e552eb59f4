// From the fields of one column, as they were written, to its values.
#pragma once

#include <memory>

#include "base/status.h"
#include "files/format.h"
#include "files/text/bytes.h"
#include "files/text/syntax.h"
#include "values/batch.h"
#include "values/rules.h"
#include "values/type.h"

namespace ladle::text {

class ColumnDecoder {
 public:
  virtual ~ColumnDecoder() = default;

  // May change `cells`. If `is_plain`, none of them has an encloser or an escape.
  virtual Result<ColumnData> Decode(Cells cells, bool is_plain, Scratch& scratch) = 0;
};

Result<std::unique_ptr<ColumnDecoder>> MakeDecoder(const Column& column, const SqoopText& format,
                                                   const Rules& rules);
Result<std::unique_ptr<ColumnDecoder>> MakeDecoder(const Column& column, const HiveText& format,
                                                   const Rules& rules);
Result<std::unique_ptr<ColumnDecoder>> MakeDecoder(const Column& column, const Sqoop2Text& format,
                                                   const Rules& rules);

}  // namespace ladle::text

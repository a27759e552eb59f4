// The line of JSON that a bad row becomes. Users mend these, so docs/bad-rows.md fixes their form.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"
#include "values/batch.h"
#include "values/rejection.h"
#include "values/type.h"

namespace ladle {

struct BadRow {
  const Schema& columns;
  const arrow::RecordBatch& batch;
  int64_t row = 0;
  std::string_view place;
  std::string_view reason;
  // What its reader refused of it. There the batch has only stand-ins.
  std::span<const Rejections::Group* const> unread;
};

// False, and `out` is then of no use, if some value of the row is no longer known.
bool AppendBadRow(const BadRow& bad, std::string& out);

// A JSON string. A byte that is not UTF-8 becomes one of \udc80 to \udcff, as it does in Python.
void AppendQuotedBytes(std::string_view bytes, std::string& out);

}  // namespace ladle

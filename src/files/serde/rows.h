// Hive's SerDes, between batches and the text of whole rows: lines, or a SequenceFile's values.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/status.h"
#include "engine/connector.h"
#include "files/format.h"
#include "files/text/bytes.h"
#include "values/rules.h"

namespace ladle::serde {

using text::Cells;
using text::Scratch;

// Whether lines can be split into fields as they are found, which is faster than a SerDe of these.
bool IsPlainlyDelimited(const HiveText& format);

// Refuses the columns and the properties that the SerDe cannot work with.
Status CheckTable(const HiveText& format, const Schema& schema);

class RowSource {
 public:
  virtual ~RowSource() = default;

  // They last until the next call. None at the end.
  virtual Result<Cells> Next() = 0;
  // Of one of the latest.
  virtual std::string Locate(int64_t row) = 0;
};

// As OpenFileReader().
Result<std::unique_ptr<Reader>> MakeReader(std::unique_ptr<RowSource> source,
                                           const HiveText& format, const Schema& schema,
                                           std::span<const int> wanted, const Rules& rules);

class RowEncoder {
 public:
  virtual ~RowEncoder() = default;

  // Fills a cell for each row, of which there is at least one.
  virtual Status Encode(const arrow::RecordBatch& batch, Cells rows, Scratch& scratch) = 0;
};

Result<std::unique_ptr<RowEncoder>> MakeRowEncoder(const HiveText& format, const Schema& schema,
                                                   const Rules& rules);

// What stands between two fields, as far as the SerDe has such a thing.
std::string DelimiterOf(const HiveText& format);

}  // namespace ladle::serde

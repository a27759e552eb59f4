#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <parquet/column_reader.h>
#include <parquet/schema.h>

#include "base/status.h"
#include "files/parquet/clocks.h"
#include "values/batch.h"
#include "values/rules.h"
#include "values/type.h"

namespace ladle {

// Reads one flat column of a Parquet file as the nearest of Ladle's types. Throws as libparquet
// does where the file is damaged.
class ColumnDecoder {
 public:
  struct Context {
    // The column that the values are for. It settles what the file leaves open, such as whether
    // bytes are text.
    const Column& target;
    const Rules& rules;
    const ParquetClocks& clocks;
  };

  static Result<std::unique_ptr<ColumnDecoder>> Make(const parquet::ColumnDescriptor& stored,
                                                     const Context& context);
  virtual ~ColumnDecoder() = default;

  virtual const Type& type() const = 0;

  // The next `rows` of a chunk of that column; or fewer, but at least one, once their text has
  // reached `enough_bytes`. Read a chunk to its end before the next.
  virtual Result<ColumnData> Read(parquet::ColumnReader& chunk, int64_t rows,
                                  size_t enough_bytes) = 0;

  struct Levels {
    std::vector<int16_t> definition;
    std::vector<int16_t> repetition;
  };
  // For a part of a nested column. Read() then gives a row for each entry, and adds its levels.
  void KeepLevels(Levels* levels) { levels_ = levels; }

 protected:
  Levels* levels() const { return levels_; }

 private:
  Levels* levels_ = nullptr;
};

}  // namespace ladle

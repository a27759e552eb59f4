#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>

#include "files/parquet/column_decoder.h"

namespace ladle {

// Reads a column of arrays, maps or structs as the target's type. A struct's fields are found by
// name, or else are NULL. Throws as libparquet does where the file is damaged.
class NestedDecoder {
 public:
  using OpenChunk = std::function<std::shared_ptr<parquet::ColumnReader>(int leaf)>;

  static Result<std::unique_ptr<NestedDecoder>> Make(const parquet::arrow::SchemaField& stored,
                                                     const parquet::SchemaDescriptor& leaves,
                                                     const ColumnDecoder::Context& context);
  virtual ~NestedDecoder() = default;

  virtual void Enter(const parquet::RowGroupMetaData& group, const OpenChunk& open) = 0;
  // The next `rows` of the group.
  virtual Result<ColumnData> Read(int64_t rows) = 0;
};

}  // namespace ladle

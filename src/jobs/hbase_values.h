// The values of a Hive table in HBase, to and from the bytes of their cells.
#pragma once

#include "base/status.h"
#include "values/batch.h"
#include "values/rules.h"

namespace ladle {

// Of a flat column or a map. If `is_binary`, a number or a boolean is in Java's bytes.
struct HiveCells {
  Column column;
  bool is_binary = false;

  // `cells` is of strings. As in Hive, one that is no value of the type gives NULL.
  ColumnData Decode(const ColumnData& cells, const Rules& rules) const;

  // What Encode() gives: bytes, or the type itself where its usual text is Hive's.
  Type EncodedType() const;
  ColumnData Encode(const ColumnData& values) const;
};

}  // namespace ladle

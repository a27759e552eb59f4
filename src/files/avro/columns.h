// Between Avro's types and columns.
#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "files/avro/schema.h"
#include "files/format.h"
#include "values/type.h"

namespace ladle::avro {

// The columns of a file. Sqoop's longs are the dates and times that they stand for.
Result<Schema> ColumnsOf(const Node& record);

// Whether the node holds such a column as Sqoop's milliseconds.
inline bool HoldsAsMillis(const Node& node, const Type& type) {
  return node.base == Base::kLong && node.logical == Logical::kNone && IsTemporal(type.kind);
}

// The next two refuse a union of several types.

// The type of a flat node's values where they meet a column of type `other`. That is the plain
// number if the column is an integer, as it is in Hive for the logical types that it does not know.
Result<Type> TypeBeside(const Node& node, const Type& other);

// The columns that Hive makes of a schema. Their names are in lower case.
Result<Schema> HiveColumns(const Node& record);

// The schema that Hive makes for a table which only lists its columns.
Result<std::string> HiveSchema(std::string_view database, std::string_view table,
                               const Schema& columns);

// The name of the record in Sqoop's schema, without its namespace.
std::string RecordName(const Avro::Import& import);

// The schema that Sqoop makes for these columns of a table.
Result<std::string> SqoopSchema(const Avro::Import& import, const Schema& columns);

// These take a schema that ParseSchema() accepts, and drop its comments.
std::string Compacted(std::string_view schema);
std::string Indented(std::string_view schema);

}  // namespace ladle::avro

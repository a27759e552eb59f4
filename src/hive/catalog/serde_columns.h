// Some SerDes decide a table's columns. Avro's takes those of its schema, which may be in a file
// that changes.
#pragma once

#include "base/status.h"
#include "fs/file_systems.h"
#include "hive/catalog/table.h"

namespace ladle::hive {

// Sets `table.avro_schema` from avro.schema.literal or avro.schema.url, and the columns from that.
// With neither, gives the columns the types that Avro has for them. Makes those of
// OpenCSVSerde strings, and leaves other tables alone.
Status ApplySerdeColumns(Table& table, const FileSystems& file_systems);

}  // namespace ladle::hive

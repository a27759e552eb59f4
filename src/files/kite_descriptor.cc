#include "files/kite_descriptor.h"

#include "files/avro/columns.h"
#include "files/output.h"

namespace ladle {

Status WriteKiteDescriptor(const Location& directory, const Parquet& format,
                           const Schema& columns) {
  // As native types, the names and types stay as they are.
  ARROW_ASSIGN_OR_RAISE(
      const std::string schema,
      avro::SqoopSchema({.class_name = format.record_name, .native_types = true}, columns));
  const Location metadata = directory.Child(".metadata");
  ARROW_RETURN_NOT_OK(metadata.MakeDirectory());
  ARROW_RETURN_NOT_OK(WriteWhole(metadata.Child("schema.avsc"), avro::Indented(schema)));
  // With no location, Kite takes the directory where it finds this, so that can be moved.
  return WriteWhole(metadata.Child("descriptor.properties"), "version=1\nformat=parquet\n");
}

}  // namespace ladle

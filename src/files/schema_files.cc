#include "files/schema_files.h"

#include "files/avro/columns.h"
#include "files/avro/writer.h"
#include "fs/whole_file.h"

namespace ladle {
namespace {

// The .metadata directory of a Kite dataset, without which Sqoop does not export Parquet.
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

}  // namespace

Status WriteSchemaFiles(const DirectoryTarget& target, const Location& staged,
                        const Schema& columns, Summary& summary) {
  if (const auto* avro = std::get_if<Avro>(&target.format);
      avro != nullptr && !target.code_directory.empty()) {
    return avro::LeaveSchemaFile(target.code_directory, avro->import, columns, summary);
  }
  if (!target.is_kite_dataset || target.append) return Status::OK();
  return WriteKiteDescriptor(staged, std::get<Parquet>(target.format), columns);
}

}  // namespace ladle

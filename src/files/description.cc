#include "files/description.h"

#include <utility>

#include <arrow/type.h>

#include "files/avro/reader.h"
#include "files/directory.h"
#include "files/orc/reader.h"
#include "files/parquet/flat_type.h"
#include "files/parquet/reader.h"

namespace ladle {
namespace {

Result<Description> DescribeParquet(const DataFile& file) {
  ARROW_ASSIGN_OR_RAISE(const auto stored, StoredSchema(file));
  Parquet format;
  Schema columns;
  for (const auto& field : stored->fields()) {
    const std::optional<Type> type = TypeOf(*field->type());
    if (!type) {
      return Error("{}: column {} is {}, a type that Ladle lacks", file.location.url, field->name(),
                   field->type()->ToString());
    }
    format.hive_timestamps |= field->type()->Equals(arrow::timestamp(arrow::TimeUnit::SECOND));
    columns.push_back({.name = field->name(), .type = *type});
  }
  return Description{std::move(format), std::move(columns)};
}

}  // namespace

Result<Description> DescribeAnyFile(const DataFile& file, Format text) {
  ARROW_ASSIGN_OR_RAISE(Format format, DetectFormat({file}, std::move(text)));
  if (std::holds_alternative<Parquet>(format)) return DescribeParquet(file);
  if (std::holds_alternative<Avro>(format)) return avro::Describe(file);
  if (std::holds_alternative<Orc>(format)) {
    ARROW_ASSIGN_OR_RAISE(std::optional<Schema> columns, OrcColumns(file));
    return Description{std::move(format), std::move(columns)};
  }
  return Description{.format = std::move(format)};
}

Result<Description> DescribeFile(const DataFile& file, Format text) {
  ARROW_ASSIGN_OR_RAISE(Description description, DescribeAnyFile(file, std::move(text)));
  for (const Column& column : description.columns.value_or(Schema())) {
    if (!IsNested(column.type.kind)) continue;
    return Error("{}: column {} is {}, which Sqoop's tools do not write", file.location.url,
                 column.name, TypeName(column));
  }
  return description;
}

}  // namespace ladle

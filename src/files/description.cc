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
    format.hive_timestamps |= field->type()->Equals(arrow::timestamp(arrow::TimeUnit::SECOND));
    columns.push_back(type ? Column{.name = field->name(), .type = *type}
                           : UnreadableColumn(field->name(), field->type()->ToString()));
  }
  return Description{std::move(format), std::move(columns)};
}

}  // namespace

Result<Description> DescribeAnyFile(const DataFile& file, Format text) {
  ARROW_ASSIGN_OR_RAISE(Format format, DetectFormat({file}, std::move(text)));
  if (std::holds_alternative<Parquet>(format)) return DescribeParquet(file);
  if (std::holds_alternative<Avro>(format)) return avro::Describe(file);
  if (std::holds_alternative<Orc>(format)) return DescribeOrc(file);
  return Description{.format = std::move(format)};
}

Result<Description> DescribeFile(const DataFile& file, Format text) {
  ARROW_ASSIGN_OR_RAISE(Description description, DescribeAnyFile(file, std::move(text)));
  if (const auto* orc = std::get_if<Orc>(&description.format); orc != nullptr && orc->by_position)
    return Description{.format = Orc()};
  for (const Column& column : description.columns.value_or(Schema())) {
    if (!IsNested(column.type.kind)) continue;
    return Error("{}: column {} is {}, which Sqoop's tools do not write", file.location.url,
                 column.name, TypeName(column));
  }
  return description;
}

Result<std::string> MillisZoneOf(const DataFile& file, const TimeZone& own) {
  ARROW_ASSIGN_OR_RAISE(const Format format, DetectFormat({file}, SqoopText()));
  if (std::holds_alternative<Avro>(format)) return avro::MillisZoneOf(file, own);
  if (!std::holds_alternative<Parquet>(format)) return "";
  ARROW_ASSIGN_OR_RAISE(const ParquetFooter footer, ReadParquetFooter(file, own));
  return footer.clocks.millis_zone ? footer.clocks.millis_zone->Name() : "";
}

}  // namespace ladle

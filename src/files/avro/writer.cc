#include "files/avro/writer.h"

#include <fstream>
#include <map>
#include <optional>
#include <utility>

#include <arrow/type.h>

#include "base/local_file.h"
#include "files/avro/columns.h"
#include "files/avro/container.h"
#include "files/avro/encoder.h"
#include "files/byte_buffer.h"
#include "files/java_clock.h"
#include "values/conversion.h"

namespace ladle::avro {
namespace {

// Large enough for any codec but bzip2 to do its best, and small enough to stay in cache.
constexpr size_t kBlockBytes = size_t{256} * 1024;

Result<Schema> StoredColumns(const Node& record, const Avro& format, const Schema& schema) {
  if (record.parts.size() != schema.size()) {
    return Error("the Avro schema has {} fields for {} columns", record.parts.size(),
                 schema.size());
  }
  Schema stored;
  for (size_t i = 0; i < schema.size(); ++i) {
    const Column& column = schema[i];
    ARROW_ASSIGN_OR_RAISE(
        Type type, At("column " + column.name, TypeBeside(*record.parts[i].node, column.type)));
    if (HasNanos(*record.parts[i].node) && IsTemporal(type.kind))
      return Error("column {}: Ladle does not write Avro's nanoseconds; use copy", column.name);
    if (format.hive && type.kind == Kind::kInstant) type.kind = Kind::kTimestamp;
    const bool is_kept = IsNested(type.kind) || HoldsAsMillis(*record.parts[i].node, column.type);
    stored.push_back({.name = column.name,
                      .type = is_kept ? column.type : type,
                      .sqoop_kind = column.sqoop_kind});
  }
  return stored;
}

class AvroWriter final : public Writer {
 public:
  explicit AvroWriter(Rules rules) : rules_(std::move(rules)) {}

  Status Open(const Location& file, const Avro& format, Codec codec, const Schema& schema) {
    ARROW_ASSIGN_OR_RAISE(const std::string json, format.schema.empty()
                                                      ? SqoopSchema(format.import, schema)
                                                      : format.schema);
    ARROW_ASSIGN_OR_RAISE(record_, ParseSchema(json));
    ARROW_ASSIGN_OR_RAISE(Schema stored, StoredColumns(*record_, format, schema));
    ARROW_ASSIGN_OR_RAISE(conversion_, Conversion::Make(schema, stored, rules_));
    std::optional<TimeZone> zone;
    if (!format.millis_zone.empty()) {
      ARROW_ASSIGN_OR_RAISE(zone, TimeZone::Named(format.millis_zone));
    }
    for (size_t i = 0; i < stored.size(); ++i) {
      if (!HoldsAsMillis(*record_->parts[i].node, stored[i].type)) continue;
      clocks_.try_emplace(i, stored[i], zone, JavaClock::Unit::kMillis, rules_);
      stored[i].type = Type::Of(Kind::kInt64);
    }
    const Column row = {.type = Type::Struct(stored)};
    row_type_ = ToArrow(row.type);
    ARROW_ASSIGN_OR_RAISE(encoder_, Encoder::Make(*record_, row, rules_));
    Metadata metadata = {{kSchemaKey, Compacted(json)}};
    if (!clocks_.empty()) metadata[kZoneKey] = zone ? format.millis_zone : "UTC";
    // Without these, Hive shifts timestamps into its own zone, and old dates into Java's calendar.
    if (format.hive) metadata.insert({{kWriterZoneKey, "UTC"}, {kProlepticKey, "true"}});
    return BlockWriter::Open(file, std::move(metadata), codec).Value(&blocks_);
  }

  Status Write(const arrow::RecordBatch& batch) override {
    ARROW_ASSIGN_OR_RAISE(const Batch fitted, conversion_.Apply(batch));
    arrow::ArrayDataVector columns = fitted->column_data();
    for (auto& [i, clock] : clocks_) {
      ARROW_ASSIGN_OR_RAISE(columns[i],
                            clock.ToNumbers(*columns[i], "keep it with --native-types"));
    }
    const ColumnData rows =
        arrow::ArrayData::Make(row_type_, batch.num_rows(), {nullptr}, std::move(columns), 0);
    records_.Reserve(encoder_->Bind(*rows));
    for (Encoder::Verdict verdict; verdict.row < batch.num_rows(); ++verdict.row) {
      const char* end = encoder_->Put(records_.Reserve(0), verdict.row, verdict);
      if (end == nullptr) {
        ARROW_RETURN_NOT_OK(verdict.refusal);
        continue;
      }
      records_.Keep(end);
      ++rows_;
      if (records_.size() >= kBlockBytes) ARROW_RETURN_NOT_OK(EndBlock());
    }
    return Status::OK();
  }

  Result<Receipt> Finish() override {
    if (rows_ > 0) ARROW_RETURN_NOT_OK(EndBlock());
    return blocks_.Finish();
  }

 private:
  Status EndBlock() {
    ARROW_RETURN_NOT_OK(blocks_.Write(std::exchange(rows_, 0), records_.bytes()));
    records_.Clear();
    return Status::OK();
  }

  Rules rules_;
  std::shared_ptr<const Node> record_;
  std::shared_ptr<arrow::DataType> row_type_;
  Conversion conversion_;
  std::map<size_t, JavaClock> clocks_;
  std::optional<Encoder> encoder_;
  BlockWriter blocks_;
  ByteBuffer records_;
  int64_t rows_ = 0;  // In `records_`.
};

}  // namespace

Result<std::unique_ptr<Writer>> OpenWriter(const Location& file, const Avro& format, Codec codec,
                                           const Schema& schema, const Rules& rules) {
  auto writer = std::make_unique<AvroWriter>(rules);
  ARROW_RETURN_NOT_OK(writer->Open(file, format, codec, schema));
  return writer;
}

Status LeaveSchemaFile(const std::filesystem::path& directory, const Avro::Import& import,
                       const Schema& schema, Summary& summary) {
  ARROW_ASSIGN_OR_RAISE(const std::string json, SqoopSchema(import, schema));
  const std::filesystem::path file = directory / (RecordName(import) + ".avsc");
  std::error_code seen_on_writing;
  if (std::filesystem::exists(file, seen_on_writing)) {
    const std::string present = ReadSmallFile(file).ValueOr("");
    if (ParseSchema(present).ok() && Compacted(present) == json) return Status::OK();
    summary.Note(
        fmt::format("{} is not the schema of these files. As in Sqoop, it is left as it is; "
                    "remove it before an import to get a new one",
                    file.string()));
    return Status::OK();
  }
  std::filesystem::create_directories(directory, seen_on_writing);
  std::ofstream out(file);
  out << Indented(json) << std::flush;
  if (out) return Status::OK();
  summary.Note(SystemError("The Avro schema could not be written to " + file.string()).message());
  std::filesystem::remove(file, seen_on_writing);
  return Status::OK();
}

}  // namespace ladle::avro

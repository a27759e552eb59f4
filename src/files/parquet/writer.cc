#include "files/parquet/writer.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <tuple>
#include <utility>

#include <arrow/io/buffered.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>

#include "files/byte_input.h"
#include "files/codec.h"
#include "files/java_clock.h"
#include "files/parquet/catching.h"
#include "files/parquet/file_encoder.h"
#include "files/parquet/int96.h"
#include "values/conversion.h"
#include "values/datetime.h"
#include "values/printer.h"
#include "values/rejection.h"

namespace ladle {
namespace {

constexpr size_t kBudgetBytes = size_t{64} * 1024 * 1024;
// Readers work in parallel and skip by row group, so larger ones would serve them worse.
constexpr size_t kMostRowGroupBytes = size_t{32} * 1024 * 1024;
constexpr int64_t kMostRowGroupRows = int64_t{1024} * 1024;
constexpr int64_t kOutputBufferBytes = int64_t{256} * 1024;

// One writer's part of the budget, for as long as it lives.
class BudgetShare {
 public:
  BudgetShare() { ++holders_; }
  ~BudgetShare() { --holders_; }
  BudgetShare(const BudgetShare&) = delete;
  BudgetShare& operator=(const BudgetShare&) = delete;

  size_t bytes() const { return std::min(kBudgetBytes / holders_, kMostRowGroupBytes); }

 private:
  static inline std::atomic<size_t> holders_ = 0;
};

// The nearest type that Parquet has.
Type StoredType(const Type& type, const Parquet& format) {
  if (type.kind == Kind::kNumeric) return Type::Of(Kind::kString);
  // Hive's timestamps have no zone, so this has to be a wall-clock time.
  if (type.kind == Kind::kInstant && format.hive_timestamps) return Type::Of(Kind::kTimestamp);
  return type.kind == Kind::kString || type.kind == Kind::kBinary ? Type::Of(type.kind) : type;
}

Result<Schema> StoredSchema(const Schema& schema, const Parquet& format) {
  Schema stored;
  std::set<std::string_view> names;
  for (const Column& column : schema) {
    if (!names.insert(column.name).second) {
      return Error("two columns are named {}, and Parquet tells columns apart by name; rename one",
                   column.name);
    }
    stored.push_back({.name = column.name, .type = StoredType(column.type, format)});
  }
  return stored;
}

// Parquet's is a time of day, while MySQL's is any span of time.
Status CheckTimes(const Column& column, const ColumnView& times) {
  for (int64_t row = 0; row < times.rows(); ++row) {
    if (IsOrdinaryTime(times.Get<int64_t>(row)) || times.IsNull(row)) continue;
    ARROW_RETURN_NOT_OK(
        Reject({.row = row,
                .column = column.name,
                .value = ValueText(column.type, times, row),
                .problem = "is not a time of day, as Parquet's times must be",
                .remedy = fmt::format("keep it with --map-column-java {}=String", column.name)}));
  }
  return Status::OK();
}

Result<arrow::Compression::type> CompressionOf(Codec codec) {
  switch (codec) {
    case Codec::kNone:
      return arrow::Compression::UNCOMPRESSED;
    case Codec::kGzip:
    case Codec::kDeflate:
      return arrow::Compression::GZIP;
    case Codec::kSnappy:
      return arrow::Compression::SNAPPY;
    case Codec::kLz4:
      return arrow::Compression::LZ4;
    case Codec::kZstd:
      return arrow::Compression::ZSTD;
    default:
      return Error("Parquet has no codec {}; use snappy, gzip, zstd, lz4 or none", NameOf(codec));
  }
}

Result<FileEncoder::Plan> PlanFile(const Schema& stored, const Parquet& format, Codec codec,
                                   Notes notes) {
  ARROW_ASSIGN_OR_RAISE(const auto compression, CompressionOf(codec));
  FileEncoder::Plan plan{.schema = stored};
  // Version 1 names the dictionary encoding as every reader knows it.
  plan.properties = parquet::WriterProperties::Builder()
                        .version(parquet::ParquetVersion::PARQUET_1_0)
                        ->compression(compression)
                        ->enable_page_checksum()
                        ->build();
  parquet::ArrowWriterProperties::Builder arrow_properties;
  if (format.hive_timestamps) {
    arrow_properties.enable_deprecated_int96_timestamps();
    // Without this, Hive 3.1.3 shifts them into its own zone.
    notes[kWriterZoneKey] = "UTC";
  }
  if (!format.millis_zone.empty()) notes[kZoneKey] = format.millis_zone;
  if (!notes.empty()) plan.notes = arrow::key_value_metadata({notes.begin(), notes.end()});
  plan.arrow_properties = arrow_properties.build();

  arrow::FieldVector fields;
  parquet::schema::NodeVector nodes;
  for (const Column& column : stored) {
    fields.push_back(arrow::field(column.name, column.type.kind == Kind::kTime
                                                   ? arrow::time64(arrow::TimeUnit::MICRO)
                                                   : ToArrow(column.type)));
    ARROW_RETURN_NOT_OK(parquet::arrow::FieldToNode(fields.back(), *plan.properties,
                                                    *plan.arrow_properties, &nodes.emplace_back()));
  }
  plan.arrow_schema = arrow::schema(std::move(fields));
  plan.stored = std::make_shared<parquet::SchemaDescriptor>();
  plan.stored->Init(
      parquet::schema::GroupNode::Make(format.record_name, parquet::Repetition::REQUIRED, nodes));
  return plan;
}

// For the columns that become Java's milliseconds.
using Clocks = std::map<size_t, JavaClock>;

// Changes the types of those in `stored`.
Result<Clocks> ClocksFor(const Parquet& format, const Rules& rules, Schema& stored) {
  Clocks clocks;
  if (format.millis_zone.empty()) return clocks;
  ARROW_ASSIGN_OR_RAISE(const TimeZone zone, TimeZone::Named(format.millis_zone));
  for (size_t i = 0; i < stored.size(); ++i) {
    if (!IsTemporal(stored[i].type.kind)) continue;
    clocks.try_emplace(i, stored[i], zone, JavaClock::Unit::kMillis, rules);
    stored[i].type = Type::Of(Kind::kInt64);
  }
  return clocks;
}

class ParquetWriter final : public Writer {
 public:
  ParquetWriter(std::string name, Conversion conversion, Clocks clocks, FileEncoder::Plan plan)
      : name_(std::move(name)),
        schema_(plan.schema),
        conversion_(std::move(conversion)),
        clocks_(std::move(clocks)),
        out_(plan.out) {
    const bool nested = std::ranges::any_of(
        plan.schema, [](const Column& column) { return IsNested(column.type.kind); });
    encoder_ =
        nested ? FileEncoder::ForNestedColumns(plan) : FileEncoder::ForFlatColumns(std::move(plan));
  }

  // Arrow's buffer would finish and sync a file that was abandoned, and log any failure.
  ~ParquetWriter() override {
    encoder_.reset();
    std::ignore = out_->Abort();
  }

  Status Write(const arrow::RecordBatch& batch) override {
    if (batch.num_rows() == 0) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(Batch fitted, conversion_.Apply(batch));
    if (!clocks_.empty()) {
      arrow::ArrayDataVector columns = fitted->column_data();
      for (auto& [i, clock] : clocks_) {
        ARROW_ASSIGN_OR_RAISE(columns[i], clock.ToNumbers(*columns[i], "round it in a --query"));
      }
      fitted = arrow::RecordBatch::Make(ToArrow(schema_), batch.num_rows(), std::move(columns));
    }
    for (size_t i = 0; i < schema_.size(); ++i) {
      if (schema_[i].type.kind != Kind::kTime) continue;
      ARROW_RETURN_NOT_OK(CheckTimes(schema_[i], ColumnView(*fitted->column_data()[i])));
    }
    if (Rejections::IsTrial()) return Status::OK();
    return Catching([&] {
      const size_t share_bytes = share_.bytes();
      const size_t held_bytes = encoder_->Append(*fitted, share_bytes);
      rows_ += batch.num_rows();
      if (held_bytes >= share_bytes || rows_ - rows_written_ >= kMostRowGroupRows) EndRowGroup();
      return Status::OK();
    });
  }

  Result<Receipt> Finish() override {
    return Catching([&]() -> Result<Receipt> {
      if (rows_ > rows_written_) EndRowGroup();
      encoder_->WriteFooter();
      ARROW_ASSIGN_OR_RAISE(const int64_t bytes, out_->Tell());
      ARROW_RETURN_NOT_OK(out_->Close());
      return Receipt{.rows = rows_, .bytes = bytes, .staged = name_};
    });
  }

 private:
  void EndRowGroup() {
    encoder_->EndRowGroup();
    rows_written_ = rows_;
  }

  BudgetShare share_;
  std::string name_;
  Schema schema_;
  Conversion conversion_;
  Clocks clocks_;
  std::shared_ptr<arrow::io::OutputStream> out_;
  std::unique_ptr<FileEncoder> encoder_;
  int64_t rows_ = 0;
  int64_t rows_written_ = 0;
};

}  // namespace

Result<std::unique_ptr<Writer>> OpenParquetWriter(const Location& file, const Parquet& format,
                                                  Codec codec, const Schema& schema,
                                                  const Rules& rules, const Notes& notes) {
  return Catching([&]() -> Result<std::unique_ptr<Writer>> {
    ARROW_ASSIGN_OR_RAISE(Schema stored, StoredSchema(schema, format));
    ARROW_ASSIGN_OR_RAISE(Conversion conversion, Conversion::Make(schema, stored, rules));
    ARROW_ASSIGN_OR_RAISE(Clocks clocks, ClocksFor(format, rules, stored));
    ARROW_ASSIGN_OR_RAISE(FileEncoder::Plan plan, PlanFile(stored, format, codec, notes));
    ARROW_ASSIGN_OR_RAISE(auto out, file.Create());
    ARROW_ASSIGN_OR_RAISE(plan.out,
                          arrow::io::BufferedOutputStream::Create(
                              kOutputBufferBytes, arrow::default_memory_pool(), std::move(out)));
    return std::make_unique<ParquetWriter>(file.Name(), std::move(conversion), std::move(clocks),
                                           std::move(plan));
  });
}

}  // namespace ladle

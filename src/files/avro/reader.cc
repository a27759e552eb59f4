#include "files/avro/reader.h"

#include <deque>
#include <utility>
#include <vector>

#include "files/avro/columns.h"
#include "files/avro/container.h"
#include "files/avro/decoder.h"
#include "files/java_clock.h"
#include "files/parquet/field_matching.h"

namespace ladle::avro {
namespace {

// Small blocks are gathered up to this size, so that batches do not depend on the writer.
constexpr size_t kGatheredBytes = kBatchBytes / 2;

Result<int64_t> CountRowsBefore(const FileRange& range) {
  ARROW_ASSIGN_OR_RAISE(BlockReader blocks, BlockReader::Open({range.file, 0, range.begin}));
  int64_t rows = 0;
  for (std::string records; !blocks.at_end(); records.clear()) {
    ARROW_ASSIGN_OR_RAISE(const int64_t count, blocks.Next(records));
    rows += count;
  }
  return rows;
}

class AvroReader final : public Reader {
 public:
  AvroReader(FileRange range, BlockReader blocks, std::shared_ptr<const Node> written)
      : range_(std::move(range)),
        blocks_(std::move(blocks)),
        written_(std::move(written)),
        record_(*written_) {}

  Status Want(const Avro& format, const Schema& schema, std::span<const int> wanted,
              const Rules& rules) {
    const auto note = [&](const std::string& key) { return blocks_.FindNote(key); };
    Reading reading = {.rules = rules,
                       .julian_dates = note(kProlepticKey) == "false" || HasSparksJulianDates(note),
                       .as_hive = format.hive};
    if (const std::string zone = blocks_.Note(kWriterZoneKey); !zone.empty()) {
      ARROW_ASSIGN_OR_RAISE(reading.writer_zone, TimeZone::Named(zone));
    }
    // Real Sqoop counts on the clock of its machine, and does not say which that was.
    if (!written_->parts[0].sql_type.empty()) {
      const std::string zone = blocks_.Note(kZoneKey);
      ARROW_ASSIGN_OR_RAISE(reading.sqoop_zone, zone.empty() ? rules.zone : TimeZone::Named(zone));
    }
    Schema columns;
    for (const int index : wanted) columns.push_back(schema[index]);
    arrow_schema_ = ToArrow(columns);
    batch_rows_ = BatchRows(columns);
    if (format.schema.empty()) return MatchByName(columns, reading);

    ARROW_ASSIGN_OR_RAISE(expected_, ParseSchema(format.schema));
    if (expected_->parts.size() != schema.size()) {
      return Error("the Avro schema has {} fields for {} columns", expected_->parts.size(),
                   schema.size());
    }
    for (const int index : wanted) {
      ARROW_RETURN_NOT_OK(record_.Resolve(&expected_->parts[index], schema[index], reading));
    }
    return Status::OK();
  }

  Result<Batch> Next() override {
    if (pending_.empty()) ARROW_RETURN_NOT_OK(Gather());
    if (pending_.empty()) return nullptr;
    first_row_ = next_row_;
    record_.Start(batch_rows_);
    const char* at = records_.data() + position_;
    const char* const start = at;
    const char* end = nullptr;
    int64_t rows = 0;
    for (; !pending_.empty() && rows < batch_rows_ && std::cmp_less(at - start, kBatchBytes);
         ++rows) {
      Block& block = pending_.front();
      end = records_.data() + block.end;
      at = record_.Split(at, end, rows);
      if (at == nullptr || (--block.rows_left == 0 && at != end)) {
        return blocks_.Damaged("a record does not match the file's schema");
      }
      if (block.rows_left == 0) pending_.pop_front();
    }
    position_ = at - records_.data();
    next_row_ += rows;
    ARROW_ASSIGN_OR_RAISE(auto columns, record_.Finish(rows, end));
    return arrow::RecordBatch::Make(arrow_schema_, rows, std::move(columns));
  }

  std::string Locate(int64_t row) override {
    const std::string& url = range_.file.location.url;
    if (!rows_before_.ok()) rows_before_ = CountRowsBefore(range_);
    return rows_before_.ok() ? fmt::format("{} row {}", url, *rows_before_ + first_row_ + row + 1)
                             : url;
  }

 private:
  struct Block {
    int64_t rows_left = 0;
    size_t end = 0;
  };

  Status MatchByName(const Schema& columns, const Reading& reading) {
    std::vector<std::string> names;
    names.reserve(written_->parts.size());
    for (const Part& field : written_->parts) names.push_back(field.name);
    ARROW_ASSIGN_OR_RAISE(const std::vector<size_t> fields, MatchFields(columns, names));
    for (size_t i = 0; i < columns.size(); ++i) {
      ARROW_RETURN_NOT_OK(record_.Add(fields[i], columns[i], reading));
    }
    return Status::OK();
  }

  Status Gather() {
    records_.clear();
    position_ = 0;
    while (records_.size() < kGatheredBytes && !blocks_.at_end()) {
      ARROW_ASSIGN_OR_RAISE(const int64_t rows, blocks_.Next(records_));
      if (rows > 0) pending_.push_back({rows, records_.size()});
    }
    records_.append(ColumnBuilder::kPadding, '\0');
    return Status::OK();
  }

  FileRange range_;
  Result<int64_t> rows_before_ = Status::UnknownError("not counted");
  BlockReader blocks_;
  std::shared_ptr<const Node> written_;
  std::shared_ptr<const Node> expected_;
  RecordDecoder record_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  int64_t batch_rows_ = 0;
  std::string records_;
  std::deque<Block> pending_;
  size_t position_ = 0;
  // These count from the start of the range.
  int64_t first_row_ = 0;
  int64_t next_row_ = 0;
};

}  // namespace

Result<std::unique_ptr<Reader>> OpenReader(const FileRange& range, const Avro& format,
                                           const Schema& schema, std::span<const int> wanted,
                                           const Rules& rules) {
  const std::string& url = range.file.location.url;
  ARROW_ASSIGN_OR_RAISE(BlockReader blocks, BlockReader::Open(range));
  ARROW_ASSIGN_OR_RAISE(auto written, At(url, ParseSchema(blocks.Note(kSchemaKey))));
  auto reader = std::make_unique<AvroReader>(range, std::move(blocks), std::move(written));
  ARROW_RETURN_NOT_OK(At(url, reader->Want(format, schema, wanted, rules)));
  return reader;
}

Result<std::string> MillisZoneOf(const DataFile& file, const TimeZone& own) {
  ARROW_ASSIGN_OR_RAISE(const BlockReader blocks, BlockReader::Open({file, 0, file.size}));
  if (const auto noted = blocks.FindNote(kZoneKey)) return *noted;
  ARROW_ASSIGN_OR_RAISE(const auto record,
                        At(file.location.url, ParseSchema(blocks.Note(kSchemaKey))));
  ARROW_ASSIGN_OR_RAISE(const Schema columns, ColumnsOf(*record));
  for (size_t i = 0; i < columns.size(); ++i) {
    if (HoldsAsMillis(*record->parts[i].node, columns[i].type)) return own.Name();
  }
  return "";
}

Result<Description> Describe(const DataFile& file) {
  const std::string& url = file.location.url;
  ARROW_ASSIGN_OR_RAISE(const BlockReader blocks, BlockReader::Open({file, 0, file.size}));
  const Avro format = {.schema = blocks.Note(kSchemaKey),
                       .hive = !blocks.Note(kWriterZoneKey).empty()};
  ARROW_ASSIGN_OR_RAISE(const auto record, At(url, ParseSchema(format.schema)));
  ARROW_ASSIGN_OR_RAISE(Schema columns, At(url, (format.hive ? HiveColumns : ColumnsOf)(*record)));
  return Description{format, std::move(columns)};
}

}  // namespace ladle::avro

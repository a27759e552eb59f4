#include "files/parquet/reader.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <arrow/array.h>
#include <arrow/memory_pool.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include "base/strings.h"
#include "files/parquet/catching.h"
#include "files/parquet/column_decoder.h"
#include "files/parquet/field_matching.h"
#include "files/parquet/lzo_pages.h"
#include "files/parquet/nested_decoder.h"
#include "files/read_ahead.h"
#include "values/conversion.h"
#include "values/unread.h"

namespace ladle {
namespace {

// For each column. A page that is larger is read past the buffer.
constexpr int64_t kInputBufferBytes = int64_t{16} * 1024;
constexpr int64_t kMostNestedRows = 1024;

// Reads from `file`. libparquet reports all that it finds wrong by throwing.
template <typename Work>
std::invoke_result_t<Work> Reading(const DataFile& file, const Work& work) {
  bool threw = true;
  auto result = Catching([&] {
    auto returned = work();
    threw = false;
    return returned;
  });
  if (!threw) return result;
  return Error("{} cannot be read as Parquet, and may be cut short or damaged: {}",
               file.location.url, SplitOn(result.status().message(), '\n').front());
}

parquet::ReaderProperties ReaderProperties() {
  // Unbuffered, libparquet would load each column of a row group whole.
  parquet::ReaderProperties properties(arrow::system_memory_pool());
  properties.enable_buffered_stream();
  properties.set_buffer_size(kInputBufferBytes);
  properties.set_page_checksum_verification(true);
  return properties;
}

Result<std::unique_ptr<parquet::ParquetFileReader>> OpenFile(
    const DataFile& file, std::shared_ptr<arrow::io::RandomAccessFile> input) {
  auto opened = parquet::ParquetFileReader::Open(std::move(input), ReaderProperties());
  if (opened->metadata()->is_encryption_algorithm_set()) return EncryptedParquet(file);
  return opened;
}

Result<std::unique_ptr<parquet::ParquetFileReader>> OpenFile(const DataFile& file) {
  ARROW_ASSIGN_OR_RAISE(auto input, OpenColumnar(file));
  return OpenFile(file, std::move(input));
}

Result<std::shared_ptr<arrow::Schema>> StoredSchemaOf(const parquet::FileMetaData& footer) {
  parquet::ArrowReaderProperties properties;
  properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::SECOND);
  properties.set_arrow_extensions_enabled(true);
  std::shared_ptr<arrow::Schema> schema;
  ARROW_RETURN_NOT_OK(parquet::arrow::FromParquetSchema(footer.schema(), properties, &schema));
  return schema;
}

bool HasWrongBounds(const parquet::FileMetaData& footer) {
  using Version = parquet::ApplicationVersion;
  // The earliest releases, such as Sqoop's, give no version.
  return footer.created_by() == "parquet-mr" || footer.created_by().starts_with("parquet-mr (") ||
         footer.writer_version().VersionLt(Version::PARQUET_MR_FIXED_STATS_VERSION()) ||
         footer.writer_version().VersionLt(Version::PARQUET_CPP_FIXED_STATS_VERSION());
}

// DuckDB lacks LZO and Hadoop's LZ4, splits the bytes only of floats, and has its own type for
// shapes.
bool SuitsDuckDb(const parquet::FileMetaData& footer) {
  if (footer.num_row_groups() == 0) return true;
  const auto group = footer.RowGroup(0);
  for (int i = 0; i < group->num_columns(); ++i) {
    const auto chunk = group->ColumnChunk(i);
    const auto codec = chunk->compression();
    if (chunk->type() != parquet::Type::FLOAT && chunk->type() != parquet::Type::DOUBLE &&
        std::ranges::count(chunk->encodings(), parquet::Encoding::BYTE_STREAM_SPLIT) > 0)
      return false;
    const parquet::LogicalType& type = *footer.schema()->Column(i)->logical_type();
    if (codec == arrow::Compression::LZO || codec == arrow::Compression::LZ4_HADOOP ||
        type.is_geometry() || type.is_geography())
      return false;
  }
  return true;
}

std::string AvroSchemaOf(const parquet::FileMetaData& footer) {
  const auto& notes = footer.key_value_metadata();
  return notes ? notes->Get("parquet.avro.schema").ValueOr("") : "";
}

// A writer that has no dictionary may give 0 as its offset.
int64_t StartOf(const parquet::ColumnChunkMetaData& chunk) {
  const bool dictionary = chunk.has_dictionary_page() && chunk.dictionary_page_offset() > 0;
  return dictionary ? chunk.dictionary_page_offset() : chunk.data_page_offset();
}

int64_t StartOf(const parquet::RowGroupMetaData& row_group) {
  return row_group.num_columns() == 0 ? 0 : StartOf(*row_group.ColumnChunk(0));
}

struct Field {
  int leaf = 0;
  std::unique_ptr<ColumnDecoder> decoder;
  std::shared_ptr<parquet::ColumnReader> chunk;
  // In place of those three. A column that the file lacks has neither decoder.
  std::unique_ptr<NestedDecoder> nested;
  int64_t nested_rows = 1;  // For its next batch.
  ColumnData surplus;       // Rows that were read before another column cut the batch short.
};

// For each column its field, which only those of a Hive table may lack.
using Matches = std::vector<std::optional<size_t>>;

Result<Matches> Match(const parquet::schema::GroupNode& root, const Parquet& format,
                      const Schema& columns, std::span<const int> positions) {
  std::vector<std::string> names(root.field_count());
  Schema fields(names.size());
  for (int i = 0; i < root.field_count(); ++i) fields[i].name = names[i] = root.field(i)->name();
  Unread::NoteOthers(fields, columns, format.by_position);
  const Result<std::vector<size_t>> all = MatchFields(columns, names);
  if (all.ok() && !format.by_position) return Matches(all->begin(), all->end());
  if (!format.hive_timestamps) return all.status();
  Matches matches;
  for (const size_t position : positions) {
    const auto same_place = position < names.size() ? std::optional(position) : std::nullopt;
    matches.push_back(format.by_position ? same_place
                                         : FindColumn(fields, columns[matches.size()].name));
  }
  return matches;
}

Result<std::vector<Field>> FindFields(const parquet::FileMetaData& footer, const Parquet& format,
                                      const Schema& columns, std::span<const int> positions,
                                      const Rules& rules) {
  const parquet::SchemaDescriptor& stored = *footer.schema();
  const parquet::schema::GroupNode& root = *stored.group_node();
  ARROW_ASSIGN_OR_RAISE(const Matches matches, Match(root, format, columns, positions));
  ARROW_ASSIGN_OR_RAISE(const ParquetClocks clocks, ParquetClocks::Of(footer, rules.zone));

  std::vector<Field> fields(columns.size());
  parquet::arrow::SchemaManifest manifest = {};
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!matches[i]) {
      rules.summary->Note(
          fmt::format("Column {}: some files lack it, and give NULL", columns[i].name));
      continue;
    }
    const parquet::schema::Node& node = *root.field(static_cast<int>(*matches[i]));
    const std::string place = "column " + columns[i].name;
    const ColumnDecoder::Context context = {.target = columns[i], .rules = rules, .clocks = clocks};
    if (IsNested(columns[i].type.kind)) {
      if (manifest.schema_fields.empty()) {
        ARROW_RETURN_NOT_OK(parquet::arrow::SchemaManifest::Make(
            &stored, nullptr, parquet::ArrowReaderProperties(), &manifest));
      }
      ARROW_ASSIGN_OR_RAISE(
          fields[i].nested,
          At(place, NestedDecoder::Make(manifest.schema_fields[*matches[i]], stored, context)));
      continue;
    }
    if (node.is_group() || node.is_repeated()) {
      return Error(
          "{}: lists, maps and structs cannot be exported; select their parts into "
          "another table, or leave the column out with --columns",
          place);
    }
    fields[i].leaf = stored.ColumnIndex(node);
    ARROW_ASSIGN_OR_RAISE(fields[i].decoder,
                          At(place, ColumnDecoder::Make(*stored.Column(fields[i].leaf), context)));
  }
  return fields;
}

// How much text one column may add to a batch.
size_t ColumnBytes(const Schema& schema) {
  const size_t columns = std::ranges::count_if(
      schema, [](const Column& column) { return HasBytes(column.type.kind); });
  return std::clamp(4 * kBatchBytes / std::max<size_t>(columns, 1), kBatchBytes / 32, kBatchBytes);
}

class ParquetReader final : public Reader {
 public:
  ParquetReader(FileRange range, std::shared_ptr<arrow::io::RandomAccessFile> input,
                std::unique_ptr<parquet::ParquetFileReader> file, std::vector<Field> fields,
                const Schema& decoded, Conversion conversion)
      : range_(std::move(range)),
        input_(std::move(input)),
        file_(std::move(file)),
        fields_(std::move(fields)),
        arrow_schema_(ToArrow(decoded)),
        conversion_(std::move(conversion)),
        batch_rows_(BatchRows(decoded)),
        column_bytes_(ColumnBytes(decoded)) {}

  Result<Batch> Next() override {
    return Reading(range_.file, [&]() -> Result<Batch> {
      while (next_row_ == group_end_) {
        if (next_group_ < file_->metadata()->num_row_groups()) {
          EnterNextGroup();
        } else if (group_end_ == file_->metadata()->num_rows()) {
          return nullptr;
        } else {
          throw parquet::ParquetException("the footer's counts of rows disagree");
        }
      }
      first_row_ = next_row_;
      ARROW_ASSIGN_OR_RAISE(const Batch decoded,
                            Decode(std::min(batch_rows_, group_end_ - next_row_)));
      next_row_ += decoded->num_rows();
      return conversion_.Apply(*decoded);
    });
  }

  std::string Locate(int64_t row) override {
    return fmt::format("{} row {}", range_.file.location.url, first_row_ + row + 1);
  }

 private:
  // Passes over a group that belongs to another range.
  void EnterNextGroup() {
    const auto group = file_->RowGroup(next_group_++);
    const parquet::RowGroupMetaData& metadata = *group->metadata();
    const int64_t start = StartOf(metadata);
    if (metadata.num_rows() < 0 || start < 0 || start >= range_.file.size) {
      throw parquet::ParquetException("a row group lies outside the file");
    }
    group_end_ += metadata.num_rows();
    if (start < range_.begin || start >= range_.end || metadata.num_rows() == 0) {
      next_row_ = group_end_;
      return;
    }
    for (Field& field : fields_) {
      if (field.nested != nullptr) {
        field.nested->Enter(metadata, [&](int leaf) { return OpenChunk(*group, leaf); });
      } else if (field.decoder != nullptr) {
        field.chunk = OpenChunk(*group, field.leaf);
      }
    }
  }

  std::shared_ptr<parquet::ColumnReader> OpenChunk(parquet::RowGroupReader& group, int leaf) {
    const auto chunk = group.metadata()->ColumnChunk(leaf);
    if (chunk->compression() != arrow::Compression::LZO) return group.Column(leaf);
    parquet::ReaderProperties properties = ReaderProperties();
    auto bytes = properties.GetStream(input_, StartOf(*chunk), chunk->total_compressed_size());
    const parquet::ColumnDescriptor* stored = file_->metadata()->schema()->Column(leaf);
    return parquet::ColumnReader::Make(
        stored, UnpackLzoPages(parquet::PageReader::Open(std::move(bytes), chunk->num_values(),
                                                         arrow::Compression::UNCOMPRESSED,
                                                         properties, *stored)));
  }

  Result<ColumnData> Read(size_t column, int64_t rows) {
    Field& field = fields_[column];
    if (field.decoder != nullptr) return field.decoder->Read(*field.chunk, rows, column_bytes_);
    if (field.nested != nullptr) {
      // Only the rows so far tell how large the next ones are.
      ARROW_ASSIGN_OR_RAISE(ColumnData data, field.nested->Read(std::min(rows, field.nested_rows)));
      const int64_t fitting =
          data->length * int64_t{4 * kBatchBytes} / (arrow::util::TotalBufferSize(*data) + 1);
      field.nested_rows =
          std::clamp<int64_t>(fitting, 1, std::min(4 * field.nested_rows, kMostNestedRows));
      return data;
    }
    ARROW_ASSIGN_OR_RAISE(const auto nulls,
                          arrow::MakeArrayOfNull(arrow_schema_->fields()[column]->type(), rows));
    return nulls->data();
  }

  // The footer's sizes say little of values that a dictionary holds once, so it is the columns
  // that end a batch, when they have decoded enough.
  Result<Batch> Decode(int64_t rows) {
    for (const Field& field : fields_) {
      if (field.surplus) rows = std::min(rows, field.surplus->length);
    }
    arrow::ArrayDataVector columns;
    for (Field& field : fields_) {
      ColumnData& data = columns.emplace_back(std::move(field.surplus));
      if (data == nullptr) {
        ARROW_ASSIGN_OR_RAISE(data, Read(columns.size() - 1, rows));
      }
      rows = std::min(rows, data->length);
    }
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i]->length == rows) continue;
      fields_[i].surplus = columns[i]->Slice(rows, columns[i]->length - rows);
      columns[i] = columns[i]->Slice(0, rows);
    }
    return arrow::RecordBatch::Make(arrow_schema_, rows, std::move(columns));
  }

  FileRange range_;
  std::shared_ptr<arrow::io::RandomAccessFile> input_;
  std::unique_ptr<parquet::ParquetFileReader> file_;
  std::vector<Field> fields_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  Conversion conversion_;
  int64_t batch_rows_;
  size_t column_bytes_;
  int next_group_ = 0;
  // These count from the start of the file.
  int64_t first_row_ = 0;
  int64_t next_row_ = 0;
  int64_t group_end_ = 0;
};

}  // namespace

Result<std::unique_ptr<Reader>> OpenParquetReader(const FileRange& range, const Schema& schema,
                                                  std::span<const int> wanted, const Rules& rules,
                                                  const Parquet& format) {
  return Reading(range.file, [&]() -> Result<std::unique_ptr<Reader>> {
    const std::string& url = range.file.location.url;
    Schema columns;
    for (const int index : wanted) columns.push_back(schema[index]);
    ARROW_ASSIGN_OR_RAISE(auto input, OpenColumnar(range.file));
    ARROW_ASSIGN_OR_RAISE(auto file, OpenFile(range.file, input));
    ARROW_ASSIGN_OR_RAISE(auto fields,
                          At(url, FindFields(*file->metadata(), format, columns, wanted, rules)));
    Schema decoded;
    for (size_t i = 0; i < columns.size(); ++i) {
      decoded.push_back(
          {.name = columns[i].name,
           .type = fields[i].decoder == nullptr ? columns[i].type : fields[i].decoder->type()});
    }
    ARROW_ASSIGN_OR_RAISE(auto conversion, At(url, Conversion::Make(decoded, columns, rules)));
    return std::make_unique<ParquetReader>(range, std::move(input), std::move(file),
                                           std::move(fields), decoded, std::move(conversion));
  });
}

Result<int64_t> ParquetReaderBytes(const DataFile& file) {
  // A dictionary and a page, before and after decoding. Most writers end each at a megabyte.
  constexpr int64_t kUsualColumnBytes = int64_t{4} << 20;
  constexpr int64_t kParsedBytesPerFooterByte = 10;
  return Reading(file, [&]() -> Result<int64_t> {
    ARROW_ASSIGN_OR_RAISE(const auto opened, OpenFile(file));
    const parquet::FileMetaData& footer = *opened->metadata();
    int64_t most = 0;
    for (int i = 0; i < footer.num_row_groups(); ++i) {
      const auto group = footer.RowGroup(i);
      int64_t bytes = 0;
      for (int column = 0; column < group->num_columns(); ++column) {
        const int64_t size = group->ColumnChunk(column)->total_uncompressed_size();
        bytes += 2 * std::clamp(size, kInputBufferBytes, kUsualColumnBytes / 2);
      }
      most = std::max(most, bytes);
    }
    return most + kParsedBytesPerFooterByte * footer.size();
  });
}

Result<std::shared_ptr<arrow::Schema>> StoredSchema(const DataFile& file) {
  return Reading(file, [&]() -> Result<std::shared_ptr<arrow::Schema>> {
    ARROW_ASSIGN_OR_RAISE(const auto opened, OpenFile(file));
    return At(file.location.url, StoredSchemaOf(*opened->metadata()));
  });
}

Result<std::string> AvroSchemaOf(const DataFile& file) {
  return Reading(file, [&]() -> Result<std::string> {
    ARROW_ASSIGN_OR_RAISE(const auto opened, OpenFile(file));
    return AvroSchemaOf(*opened->metadata());
  });
}

Status EncryptedParquet(const DataFile& file) {
  return Error("{} is encrypted Parquet, which Ladle cannot read; write it again without a key",
               file.location.url);
}

Result<ParquetFooter> ReadParquetFooter(const DataFile& file, const TimeZone& session_zone) {
  return Reading(file, [&]() -> Result<ParquetFooter> {
    ARROW_ASSIGN_OR_RAISE(const auto opened, OpenFile(file));
    const parquet::FileMetaData& metadata = *opened->metadata();
    ParquetFooter footer = {.has_wrong_bounds = HasWrongBounds(metadata),
                            .suits_duckdb = SuitsDuckDb(metadata)};
    ARROW_ASSIGN_OR_RAISE(footer.stored, At(file.location.url, StoredSchemaOf(metadata)));
    ARROW_ASSIGN_OR_RAISE(footer.clocks,
                          At(file.location.url, ParquetClocks::Of(metadata, session_zone)));
    return footer;
  });
}

}  // namespace ladle

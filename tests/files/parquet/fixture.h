// Writes Parquet with Ladle or Arrow, and reads it back with either.
#pragma once

#include <filesystem>
#include <numeric>
#include <string>
#include <vector>

#include <arrow/io/file.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>
#include <gtest/gtest.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include "files/parquet/reader.h"
#include "files/parquet/writer.h"
#include "fs/local.h"
#include "tests/support/status.h"
#include "values/printer.h"

namespace ladle {

class ParquetTest : public testing::Test {
 protected:
  using Texts = std::vector<std::string>;

  ParquetTest() {
    std::string folder = testing::TempDir() + "ladle-parquet-XXXXXX";
    folder = mkdtemp(folder.data());
    folder_ = {LocalFileSystem(), folder, "file://" + folder};
    file_ = folder_.Child("part.parquet");
    rules_.zone = TimeZone::Utc();
  }
  ~ParquetTest() override { std::filesystem::remove_all(folder_.path); }

  static Column Named(std::string name, Type type) {
    return {.name = std::move(name), .type = std::move(type)};
  }

  static std::shared_ptr<arrow::Array> FromJson(const std::shared_ptr<arrow::DataType>& type,
                                                std::string_view json) {
    return Must(arrow::json::ArrayFromJSONString(type, json));
  }

  static Batch BatchOf(const Schema& schema, const arrow::ArrayVector& columns) {
    return arrow::RecordBatch::Make(ToArrow(schema), columns[0]->length(), columns);
  }

  Status Write(const Schema& schema, const arrow::ArrayVector& columns, const Parquet& format = {},
               Codec codec = Codec::kSnappy, int64_t batch_rows = 4096) {
    ARROW_ASSIGN_OR_RAISE(auto writer, OpenParquetWriter(file_, format, codec, schema, rules_));
    const Batch all = BatchOf(schema, columns);
    for (int64_t row = 0; row < all->num_rows(); row += batch_rows) {
      ARROW_RETURN_NOT_OK(writer->Write(*all->Slice(row, batch_rows)));
    }
    ARROW_ASSIGN_OR_RAISE(const Receipt receipt, writer->Finish());
    EXPECT_EQ(receipt.rows, all->num_rows());
    EXPECT_EQ(receipt.bytes, File().size);
    EXPECT_EQ(receipt.staged, "part.parquet");
    return Status::OK();
  }

  // While these live, the writer under test has a small share of the budget.
  std::vector<std::unique_ptr<Writer>> OtherWriters(int count) {
    std::vector<std::unique_ptr<Writer>> writers(count);
    for (auto& writer : writers) {
      writer = Must(OpenParquetWriter({folder_.file_system, "/dev/null", "file:/dev/null"}, {},
                                      Codec::kNone, {Named("a", Type::Of(Kind::kInt32))}, rules_));
    }
    return writers;
  }

  void WriteWithArrow(const Texts& names, const arrow::ArrayVector& columns,
                      parquet::WriterProperties::Builder properties = {},
                      parquet::ArrowWriterProperties::Builder arrow_properties = {}) {
    arrow::FieldVector fields;
    for (size_t i = 0; i < names.size(); ++i) {
      fields.push_back(arrow::field(names[i], columns[i]->type(), columns[i]->null_count() > 0));
    }
    Must(parquet::arrow::WriteTable(
        *arrow::Table::Make(arrow::schema(fields), columns), arrow::default_memory_pool(),
        Must(arrow::io::FileOutputStream::Open(file_.path)), parquet::DEFAULT_MAX_ROW_GROUP_LENGTH,
        properties.build(), arrow_properties.build()));
  }

  std::shared_ptr<arrow::RecordBatch> ReadWithArrow() const {
    parquet::ArrowReaderProperties properties;
    properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    const auto reader = Must(parquet::arrow::FileReader::Make(
        arrow::default_memory_pool(), parquet::ParquetFileReader::OpenFile(file_.path),
        properties));
    auto batch = Must(Must(reader->ReadTable())->CombineChunksToBatch());
    Must(batch->ValidateFull());
    return batch;
  }

  std::shared_ptr<parquet::FileMetaData> Metadata() const {
    return parquet::ParquetFileReader::OpenFile(file_.path)->metadata();
  }

  DataFile File() const {
    return {file_, static_cast<int64_t>(std::filesystem::file_size(file_.path))};
  }

  Result<std::unique_ptr<Reader>> Open(const Schema& schema, int64_t begin = 0,
                                       std::optional<int64_t> end = std::nullopt) const {
    std::vector<int> wanted(schema.size());
    std::iota(wanted.begin(), wanted.end(), 0);
    return OpenParquetReader({File(), begin, end.value_or(File().size)}, schema, wanted, rules_);
  }

  // Each row as text, with | between its values.
  Result<Texts> Read(const Schema& schema) const {
    ARROW_ASSIGN_OR_RAISE(const auto reader, Open(schema));
    Texts rows;
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const Batch batch, reader->Next());
      if (batch == nullptr) return rows;
      for (int64_t row = 0; row < batch->num_rows(); ++row) {
        Texts values;
        for (size_t i = 0; i < schema.size(); ++i) {
          const ColumnView view(*batch->column_data()[i]);
          values.push_back(view.IsNull(row) ? "NULL" : ValueText(schema[i].type, view, row));
        }
        rows.push_back(fmt::to_string(fmt::join(values, "|")));
      }
    }
  }

  Location folder_;
  Location file_;
  Rules rules_;
};

}  // namespace ladle

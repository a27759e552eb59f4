#include "dataset/partition_writer.h"

#include <utility>

#include "dataset/value_text.h"
#include "engine/grouping_writer.h"
#include "hive/catalog/partition_name.h"
#include "values/rejection.h"

namespace ladle::dataset {
namespace {

constexpr size_t kMostPartitions = 100'000;

// Takes the files' columns and then the partition's path, with each partition's rows together.
class FileByFile final : public Writer {
 public:
  FileByFile(const Partitioning& partitioning, const Schema& stored)
      : partitioning_(partitioning), arrow_schema_(ToArrow(stored)) {}

  Status Write(const arrow::RecordBatch& batch) override {
    arrow::ArrayDataVector columns = batch.column_data();
    const ColumnView paths(*columns.back());
    columns.pop_back();
    const Batch rows = arrow::RecordBatch::Make(arrow_schema_, batch.num_rows(), columns);
    if (partitioning_.is_rehearsal) return WriteTo("", *rows);
    for (int64_t first = 0, end = 0; first < batch.num_rows(); first = end) {
      while (end < batch.num_rows() && paths.Bytes(end) == paths.Bytes(first)) ++end;
      // The rows have been sorted, so their numbers would mean nothing to the user.
      const Status written = WriteTo(paths.Bytes(first), *rows->Slice(first, end - first));
      if (!written.ok()) return At("partition " + path_, written).WithDetail(nullptr);
    }
    return Status::OK();
  }

  Result<Receipt> Finish() override {
    ARROW_RETURN_NOT_OK(CloseFile());
    ARROW_RETURN_NOT_OK(closer_.Wait());
    return receipt_;
  }

 private:
  Status WriteTo(std::string_view path, const arrow::RecordBatch& rows) {
    if (file_ == nullptr || path != path_) {
      ARROW_RETURN_NOT_OK(CloseFile());
      path_ = path;
      ARROW_ASSIGN_OR_RAISE(file_, partitioning_.open(path_, closer_));
    }
    return file_->Write(rows);
  }

  Status CloseFile() {
    if (file_ == nullptr) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const Receipt written, std::exchange(file_, nullptr)->Finish());
    receipt_.rows += written.rows;
    receipt_.bytes += written.bytes;
    return Status::OK();
  }

  const Partitioning& partitioning_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  std::string path_;
  Closer closer_;
  std::unique_ptr<Writer> file_;
  Receipt receipt_;
};

Status CheckCount(size_t partitions) {
  if (partitions <= kMostPartitions) return Status::OK();
  return Error(
      "the rows make more than {} partitions; give --partition-by columns with fewer values",
      kMostPartitions);
}

// Puts the partition's path in the place of the keys.
class PartitionWriter final : public Writer {
 public:
  PartitionWriter(Partitioning partitioning, Rules rules, const std::stop_token& stop)
      : partitioning_(std::move(partitioning)),
        rules_(std::move(rules)),
        first_key_(partitioning_.columns.size() - partitioning_.keys),
        grouping_{.schema = partitioning_.columns,
                  .first_key = first_key_,
                  .check_count = CheckCount,
                  .scratch = partitioning_.scratch} {
    Schema& schema = grouping_.schema;
    for (size_t i = first_key_; i < schema.size(); ++i) keys_.push_back({.name = schema[i].name});
    schema.resize(first_key_);
    inner_ = std::make_unique<FileByFile>(partitioning_, schema);
    schema.push_back({.type = Type::Of(Kind::kString)});
    arrow_schema_ = ToArrow(schema);
    if (!partitioning_.is_rehearsal) inner_ = GroupByKeys(grouping_, std::move(inner_), stop);
  }

  Status Write(const arrow::RecordBatch& batch) override {
    std::vector<ValuePrinter> printers;
    for (size_t i = first_key_; i < partitioning_.columns.size(); ++i)
      printers.emplace_back(partitioning_.columns[i], *batch.column_data()[i]);
    std::vector<std::string> values(printers.size());
    paths_.Start(batch.num_rows());
    for (int64_t row = 0; row < batch.num_rows(); ++row) {
      for (size_t i = 0; i < values.size(); ++i) {
        values[i] = printers[i].IsNull(row) ? "" : printers[i].Text(row);
        if (!printers[i].IsNull(row) && (values[i].empty() || values[i] == hive::kDefaultPartition))
          ARROW_RETURN_NOT_OK(Object(row, keys_[i].name, values[i]));
      }
      paths_.SetBytes(row, hive::PartitionName(keys_, values));
    }
    arrow::ArrayDataVector columns = batch.column_data();
    columns.resize(first_key_);
    columns.push_back(paths_.Finish(batch.num_rows()));
    return inner_->Write(*arrow::RecordBatch::Make(arrow_schema_, batch.num_rows(), columns));
  }

  Result<Receipt> Finish() override { return inner_->Finish(); }

 private:
  Status Object(int64_t row, std::string_view column, std::string_view value) const {
    if (rules_.allowed.Has(Loss::kNullMarker)) {
      CountAllowed(rules_, Loss::kNullMarker, column, 1);
      return Status::OK();
    }
    return Reject({row, column, value, "would read back from its directory's name as NULL",
                   "partition by another column", Loss::kNullMarker});
  }

  Partitioning partitioning_;
  Rules rules_;
  size_t first_key_;
  Grouping grouping_;
  std::vector<hive::Field> keys_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  ColumnBuilder paths_{Type::Of(Kind::kString)};
  std::unique_ptr<Writer> inner_;
};

}  // namespace

std::unique_ptr<Writer> OpenPartitionWriter(Partitioning partitioning, Rules rules,
                                            const std::stop_token& stop) {
  return std::make_unique<PartitionWriter>(std::move(partitioning), std::move(rules), stop);
}

}  // namespace ladle::dataset

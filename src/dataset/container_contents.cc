#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "dataset/contents.h"
#include "dataset/names.h"
#include "dataset/value_text.h"
#include "engine/parcel.h"
#include "files/description.h"
#include "files/ranges.h"
#include "values/limits.h"

namespace ladle::dataset {
namespace {

Result<Schema> ColumnsOf(const DataFile& file, const Format& format) {
  ARROW_ASSIGN_OR_RAISE(Description description, DescribeAnyFile(file, format));
  Schema columns = std::move(description.columns).value_or(Schema());
  if (columns.empty()) return Error("{} has no columns; remove it", file.location.url);
  ARROW_RETURN_NOT_OK(At(file.location.url, CheckColumnCount(columns.size())));
  return columns;
}

// Only the reader knows on which clock its file counts such values.
bool IsLeftToReader(Kind stored, Kind given) {
  return stored == Kind::kInt64 ? IsTemporal(given)
                                : stored == Kind::kTimestamp && given == Kind::kInstant;
}

// Gives the nested columns as text.
class JsonReader final : public Reader {
 public:
  JsonReader(std::unique_ptr<Reader> rows, const Schema& read, const Schema& given)
      : rows_(std::move(rows)), read_(read), arrow_schema_(ToArrow(given)) {}

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, rows_->Next());
    if (batch == nullptr) return nullptr;
    arrow::ArrayDataVector columns = batch->column_data();
    for (size_t i = 0; i < columns.size(); ++i) {
      if (!IsNested(read_[i].type.kind)) continue;
      ValuePrinter printer(read_[i], *columns[i]);
      ColumnBuilder texts(Type::Of(Kind::kString));
      texts.Start(batch->num_rows());
      for (int64_t row = 0; row < batch->num_rows(); ++row)
        printer.IsNull(row) ? texts.SetNull(row) : texts.SetBytes(row, printer.Text(row));
      columns[i] = texts.Finish(batch->num_rows());
    }
    return arrow::RecordBatch::Make(arrow_schema_, batch->num_rows(), std::move(columns));
  }

  std::string Locate(int64_t row) override { return rows_->Locate(row); }

 private:
  std::unique_ptr<Reader> rows_;
  const Schema& read_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
};

struct JsonReading {
  Parcel rows;
  Schema read;
  Schema given;

  Result<std::unique_ptr<Reader>> operator()(Site& site, const FileRange& range) const {
    ARROW_ASSIGN_OR_RAISE(auto reader, Unwrap<RangeReading>(rows, site, range));
    return std::make_unique<JsonReader>(std::move(reader), read, given);
  }
};

class Containers final : public Contents {
 public:
  Containers(std::vector<DataFile> files, Format format, bool flattens, Rules rules)
      : files_(std::move(files)),
        format_(std::move(format)),
        flattens_(flattens),
        rules_(std::move(rules)) {
    // Hive leaves empty files in tables of any format.
    std::erase_if(files_, [](const DataFile& file) { return file.size == 0; });
    ranges_ = DivideFiles(files_, format_, kSplitBytes);
  }

  // Those of all the files, so that a column which only some have is not passed over.
  Result<std::vector<std::string>> FindNames(const PinRequest& /*request*/) override {
    stored_.resize(files_.size());
    ARROW_RETURN_NOT_OK(ForEachIndex(files_.size(), !files_[0].location.IsLocal(), [&](size_t i) {
      return ColumnsOf(files_[i], format_).Value(&stored_[i]);
    }));
    std::vector<std::string> names = NamesOf(stored_[0]);
    for (const Schema& columns : stored_) {
      if (columns == stored_[0]) continue;
      for (const Column& column : columns) {
        if (!FindName(names, column.name)) names.push_back(column.name);
      }
    }
    return names;
  }

  Result<Schema> Choose(std::vector<Wanted> wanted) override {
    for (const Wanted& one : wanted) {
      ARROW_ASSIGN_OR_RAISE(read_.emplace_back(), AgreedColumn(one.name));
      Type& type = read_.back().type;
      if (one.given && IsLeftToReader(type.kind, one.given->type.kind))
        type = Type::Of(one.given->type.kind);
      Column& column = given_.emplace_back(read_.back());
      if (one.given) column.name = one.given->name;
      if ((flattens_ || one.is_flat) && IsNested(type.kind)) {
        column.type = Type::Of(Kind::kString);
        has_json_ = true;
      }
    }
    return given_;
  }

  std::span<const FileRange> ranges() const override { return ranges_; }
  Result<std::optional<int>> MostReaders() const override {
    return MostFileReaders(ranges_, format_);
  }

  Result<std::unique_ptr<Reader>> Read(const FileRange& range) override {
    ARROW_ASSIGN_OR_RAISE(auto rows, OpenFileReader(range, format_, read_, AllRead(), rules_));
    if (!has_json_) return rows;
    return std::make_unique<JsonReader>(std::move(rows), read_, given_);
  }

  Result<Parcel> Share(const FileRange& /*range*/) override {
    ARROW_ASSIGN_OR_RAISE(Parcel rows, ShareFileReader(format_, read_, AllRead(), rules_));
    if (!has_json_) return rows;
    return Wrap<RangeReading>(JsonReading{std::move(rows), read_, given_});
  }

 private:
  std::vector<int> AllRead() const {
    std::vector<int> all(read_.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  Result<Column> AgreedColumn(const std::string& name) const {
    Column agreed;
    for (size_t i = 0; i < files_.size(); ++i) {
      const std::string& url = files_[i].location.url;
      const std::optional<size_t> index = FindColumn(stored_[i], name);
      if (!index) {
        return Error("{} lacks the column {}, which other files have; leave it out with --columns",
                     url, name);
      }
      const Column& column = stored_[i][*index];
      if (IsUnreadable(column)) {
        return Error("{}: column {} is {}, a type that Ladle lacks; leave it out with --columns",
                     url, name, column.declared);
      }
      if (i == 0) agreed = column;
      if (column.type == agreed.type) continue;
      return Error("column {} is {} in {}, but {} in {}; copy those files one after the other",
                   name, ToString(agreed.type), files_[0].location.url, ToString(column.type), url);
    }
    agreed.takes_odd_values = true;
    return agreed;
  }

  std::vector<DataFile> files_;
  Format format_;
  bool flattens_;
  Rules rules_;
  std::vector<FileRange> ranges_;
  std::vector<Schema> stored_;
  Schema read_;
  Schema given_;
  bool has_json_ = false;
};

}  // namespace

std::unique_ptr<Contents> ContainerContents(std::vector<DataFile> files, Format format,
                                            bool flattens, Rules rules) {
  return std::make_unique<Containers>(std::move(files), std::move(format), flattens,
                                      std::move(rules));
}

}  // namespace ladle::dataset

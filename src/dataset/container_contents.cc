#include <algorithm>
#include <numeric>
#include <utility>

#include <arrow/type.h>

#include "base/parallel.h"
#include "dataset/contents.h"
#include "dataset/names.h"
#include "files/description.h"
#include "files/parquet/flat_type.h"
#include "files/parquet/reader.h"
#include "files/ranges.h"

namespace ladle::dataset {
namespace {

// Of a column that Ladle cannot read, only the name and the declared type count.
const Type kUnreadable = {.kind = Kind::kStruct};

Result<Schema> ColumnsOf(const DataFile& file, const Format& format) {
  if (std::holds_alternative<Parquet>(format)) {
    ARROW_ASSIGN_OR_RAISE(const auto stored, StoredSchema(file));
    Schema columns;
    for (const auto& field : stored->fields()) {
      const std::optional<Type> type = TypeOf(*field->type());
      columns.push_back({.name = field->name(),
                         .type = type.value_or(kUnreadable),
                         .declared = type ? "" : field->type()->ToString()});
    }
    return columns;
  }
  ARROW_ASSIGN_OR_RAISE(Description description, DescribeAnyFile(file, format));
  if (description.columns) return *std::move(description.columns);
  return Error("{} does not name its columns; read it through a Hive table", file.location.url);
}

class Containers final : public Contents {
 public:
  Containers(std::vector<DataFile> files, Format format, Rules rules)
      : files_(std::move(files)), format_(std::move(format)), rules_(std::move(rules)) {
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
      for (const Column& column : columns) {
        if (!FindName(names, column.name)) names.push_back(column.name);
      }
    }
    return names;
  }

  Result<Schema> Choose(std::vector<Wanted> wanted) override {
    Schema columns;
    for (const Wanted& one : wanted) {
      ARROW_ASSIGN_OR_RAISE(read_.emplace_back(), AgreedColumn(one.name));
      columns.push_back(read_.back());
      if (one.given) columns.back().name = one.given->name;
    }
    return columns;
  }

  std::span<const FileRange> ranges() const override { return ranges_; }
  Result<std::optional<int>> MostReaders() const override {
    return MostFileReaders(ranges_, format_);
  }

  Result<std::unique_ptr<Reader>> Read(const FileRange& range) override {
    std::vector<int> all(read_.size());
    std::iota(all.begin(), all.end(), 0);
    return OpenFileReader(range, format_, read_, std::move(all), rules_);
  }

 private:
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
      if (column.type == kUnreadable) {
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
  Rules rules_;
  std::vector<FileRange> ranges_;
  std::vector<Schema> stored_;
  Schema read_;
};

}  // namespace

std::unique_ptr<Contents> ContainerContents(std::vector<DataFile> files, Format format,
                                            Rules rules) {
  return std::make_unique<Containers>(std::move(files), std::move(format), std::move(rules));
}

}  // namespace ladle::dataset

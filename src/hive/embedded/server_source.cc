#include "hive/embedded/server_source.h"

#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "hive/embedded/delegate.h"
#include "hive/syntax/quoting.h"
#include "values/parser.h"

namespace ladle::hive::embedded {
namespace {

class ServerReader final : public Reader {
 public:
  ServerReader(const CatalogContext& context, const Schema& columns)
      : delegate_(context), columns_(columns), bytes_(columns) {
    for (const Column& column : columns) parsers_.emplace_back(column, context.rules);
  }

  Status Start(const std::string& query, const std::stop_token& stop) {
    return delegate_.Run(query, stop).Value(&result_);
  }

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(const TextRows rows, result_->Next());
    const auto count = static_cast<int64_t>(CountRows(rows));
    first_row_ += std::exchange(latest_rows_, count);
    if (count == 0) return nullptr;
    if (rows.size() != columns_.size())
      return Error("HiveServer2 gave other columns than asked for");
    std::vector<ColumnData> data(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) ARROW_RETURN_NOT_OK(Parse(i, rows[i]).Value(&data[i]));
    return arrow::RecordBatch::Make(ToArrow(columns_), count, std::move(data));
  }

  std::string Locate(int64_t row) override {
    return fmt::format("row {} from HiveServer2", first_row_ + row + 1);
  }

 private:
  Result<ColumnData> Parse(size_t index, const TextColumn& column) {
    if (HasBytes(columns_[index].type.kind)) {
      bytes_[index].Start(latest_rows_);
      CopyTexts(column, bytes_[index]);
      return bytes_[index].Finish(latest_rows_);
    }
    std::vector<std::string_view> fields(column.size());
    for (size_t row = 0; row < fields.size(); ++row) {
      if (!column.IsNull(row)) fields[row] = column.texts[row];
    }
    return parsers_[index].Parse(fields);
  }

  Delegate delegate_;
  std::unique_ptr<ServerResult> result_;
  const Schema& columns_;
  std::vector<ColumnParser> parsers_;
  BatchBuilder bytes_;
  int64_t first_row_ = 0;
  int64_t latest_rows_ = 0;
};

// One query sees one point in time.
class QuerySnapshot final : public Snapshot {
 public:
  QuerySnapshot(const Schema& columns, const std::string& query)
      : columns_(columns), query_(query) {}

  const Schema& schema() const override { return columns_; }
  Result<std::vector<Split>> Divide(int /*wanted*/) override {
    return std::vector<Split>{{.ranges = {query_}}};
  }

 private:
  const Schema& columns_;
  const std::string& query_;
};

class ServerSource final : public Source {
 public:
  ServerSource(const CatalogContext& context, Schema columns, std::string query)
      : context_(context), columns_(std::move(columns)), query_(std::move(query)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& /*request*/) override {
    return std::make_unique<QuerySnapshot>(columns_, query_);
  }

  Result<std::unique_ptr<Reader>> Read(const Split& /*split*/, std::stop_token stop) override {
    auto reader = std::make_unique<ServerReader>(context_, columns_);
    ARROW_RETURN_NOT_OK(reader->Start(query_, stop));
    return reader;
  }

 private:
  const CatalogContext& context_;
  Schema columns_;
  std::string query_;
};

}  // namespace

std::unique_ptr<Source> MakeServerSource(const CatalogContext& context, const Table& table,
                                         const KeyValues& keys, Schema columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(QuotedName(column.name));
  std::string query = fmt::format("SELECT {} FROM {}.{}", fmt::join(names, ", "),
                                  QuotedName(table.database), QuotedName(table.name));
  const char* joint = "WHERE";
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!keys[i]) continue;
    query += fmt::format(" {} {} = {}", std::exchange(joint, "AND"),
                         QuotedName(table.partition_keys[i].name), QuotedText(*keys[i]));
  }
  return std::make_unique<ServerSource>(context, std::move(columns), std::move(query));
}

}  // namespace ladle::hive::embedded

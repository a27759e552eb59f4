#include "tests/files/text_folder.h"

#include <cstdlib>
#include <fstream>
#include <numeric>
#include <sstream>

#include "fs/local.h"
#include "values/parser.h"
#include "values/printer.h"

namespace ladle {

Schema ColumnsOf(const std::vector<Type>& types) {
  Schema schema;
  for (const Type& type : types) {
    schema.push_back({.name = std::string(1, 'a' + schema.size() % 26), .type = type});
  }
  return schema;
}

Schema StringColumns(size_t count) {
  return ColumnsOf(std::vector(count, Type::Of(Kind::kString)));
}

Batch BatchOf(const Schema& schema, const TextRows& rows) {
  std::vector<ColumnData> columns;
  for (size_t i = 0; i < schema.size(); ++i) {
    std::vector<std::string_view> fields;
    fields.reserve(rows.size());
    for (const TextRow& row : rows) fields.push_back(row[i] ? *row[i] : std::string_view());
    columns.push_back(Must(ColumnParser(schema[i], {.zone = TimeZone::Utc()}).Parse(fields)));
  }
  return arrow::RecordBatch::Make(ToArrow(schema), std::ssize(rows), columns);
}

TextFolder::TextFolder() {
  std::string path = std::filesystem::temp_directory_path() / "ladle-text-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) Must(SystemError(path));
  root_ = {LocalFileSystem(), path, "file:" + path};
}

TextFolder::~TextFolder() { std::filesystem::remove_all(root_.path); }

DataFile TextFolder::Put(std::string_view content, std::string_view name) const {
  const std::filesystem::path path = root_.path + "/" + std::string(name);
  std::filesystem::create_directories(path.parent_path());
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << content;
  return {At(name), std::ssize(content)};
}

std::string TextFolder::ContentOf(const Location& file) {
  return (std::ostringstream() << std::ifstream(file.path, std::ios::binary).rdbuf()).str();
}

Result<std::string> TextFolder::Write(const Format& format, const Schema& schema,
                                      const Batch& batch, Codec codec) const {
  ARROW_ASSIGN_OR_RAISE(auto writer, OpenFileWriter(At("written"), format, codec, schema, rules));
  const Status written = writer->Write(*batch);
  if (!written.ok()) return ladle::At(fmt::format("row {}", RowOf(written).value_or(-1)), written);
  ARROW_ASSIGN_OR_RAISE(const Receipt receipt, writer->Finish());
  std::string content = ContentOf(At(receipt.staged));
  EXPECT_EQ(receipt.rows, batch->num_rows());
  EXPECT_EQ(receipt.bytes, std::ssize(content));
  return content;
}

Result<std::vector<Batch>> TextFolder::ReadBatches(const FileRange& range, const Format& format,
                                                   const Schema& schema,
                                                   std::vector<int> wanted) const {
  ARROW_ASSIGN_OR_RAISE(auto reader,
                        OpenFileReader(range, format, schema, std::move(wanted), rules));
  std::vector<Batch> batches;
  while (true) {
    const Result<Batch> batch = reader->Next();
    if (const auto row = RowOf(batch.status())) {
      return ladle::At(reader->Locate(*row), batch.status());
    }
    ARROW_RETURN_NOT_OK(batch);
    if (*batch == nullptr) return batches;
    Must((*batch)->Validate());
    batches.push_back(*batch);
  }
}

Result<TextRows> TextFolder::Read(const FileRange& range, const Format& format,
                                  const Schema& schema) const {
  std::vector<int> all(schema.size());
  std::iota(all.begin(), all.end(), 0);
  ARROW_ASSIGN_OR_RAISE(const std::vector<Batch> batches, ReadBatches(range, format, schema, all));
  TextRows rows;
  for (const Batch& batch : batches) {
    const size_t first = rows.size();
    rows.resize(first + batch->num_rows());
    for (const int i : all) {
      const ColumnView view(*batch->column_data(i));
      for (int64_t row = 0; row < view.rows(); ++row) {
        rows[first + row].push_back(
            view.IsNull(row) ? std::nullopt : std::optional(ValueText(schema[i].type, view, row)));
      }
    }
  }
  return rows;
}

Result<TextRows> TextFolder::Read(std::string_view content, const Format& format,
                                  const Schema& schema, std::string_view name) const {
  const DataFile file = Put(content, name);
  return Read({file, 0, file.size}, format, schema);
}

}  // namespace ladle

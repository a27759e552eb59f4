#include <algorithm>
#include <map>
#include <utility>

#include <simdutf.h>

#include "files/jdbc_types.h"
#include "files/large_objects/lob_file.h"
#include "files/large_objects/side_files.h"

namespace ladle {
namespace {

class LobWriter final : public Writer {
 public:
  LobWriter(std::unique_ptr<Writer> rows, Schema schema, SideFiles side_files)
      : rows_(std::move(rows)), schema_(std::move(schema)), side_files_(std::move(side_files)) {
    for (size_t i = 0; i < schema_.size(); ++i) {
      if (IsLargeObject(schema_[i])) large_.push_back(i);
    }
  }

  Status Write(const arrow::RecordBatch& batch) override {
    arrow::ArrayDataVector columns = batch.column_data();
    for (const size_t i : large_) {
      ARROW_ASSIGN_OR_RAISE(columns[i], MoveOut(columns[i], schema_[i].type));
    }
    return rows_->Write(*arrow::RecordBatch::Make(batch.schema(), batch.num_rows(), columns));
  }

  Result<Receipt> Finish() override {
    for (auto& [holds_text, file] : files_) ARROW_RETURN_NOT_OK(file.writer.Finish());
    return rows_->Finish();
  }

 private:
  struct File {
    std::string path;  // As references have it.
    LobFileWriter writer;
  };

  Result<File*> FileFor(bool is_text) {
    if (const auto open = files_.find(is_text); open != files_.end()) return &open->second;
    const Location& directory = side_files_.directory;
    ARROW_RETURN_NOT_OK(directory.MakeDirectory());
    const std::string name =
        fmt::format("large_obj_{}{}.lob", side_files_.writer_id, files_.size());
    File& file = files_[is_text];
    file.path = fmt::format("{}/{}", kLobDirectory, name);
    ARROW_ASSIGN_OR_RAISE(file.writer, LobFileWriter::Open(directory.Child(name), is_text));
    return &file;
  }

  Result<ColumnData> MoveOut(const ColumnData& data, const Type& type) {
    const ColumnView view(*data);
    if (view.rows() == 0 || (std::ssize(view.AllBytes()) <= side_files_.inline_limit &&
                             !MayHoldLobReference(view.AllBytes()))) {
      return data;
    }
    const bool is_text = type.kind == Kind::kString;
    ColumnBuilder builder(type);
    builder.Start(view.rows());
    for (int64_t row = 0; row < view.rows(); ++row) {
      const std::string_view value = view.Bytes(row);
      const auto length = static_cast<int64_t>(
          is_text ? simdutf::utf16_length_from_utf8(value.data(), value.size()) : value.size());
      if (view.IsNull(row)) {
        builder.SetNull(row);
      } else if (length <= side_files_.inline_limit && !LobReference::Parse(value)) {
        builder.SetBytes(row, value);
      } else {
        // A value that reads as a reference goes too, or it would be taken for one.
        ARROW_ASSIGN_OR_RAISE(File * file, FileFor(is_text));
        ARROW_ASSIGN_OR_RAISE(const int64_t offset, file->writer.Add(value, length));
        builder.SetBytes(row, LobReference{file->path, offset, length}.ToString());
      }
    }
    return builder.Finish(view.rows());
  }

  std::unique_ptr<Writer> rows_;
  Schema schema_;
  SideFiles side_files_;
  std::vector<size_t> large_;
  std::map<bool, File> files_;  // By whether they hold text.
};

}  // namespace

std::unique_ptr<Writer> WriteWithLobs(std::unique_ptr<Writer> rows, const Schema& schema,
                                      SideFiles side_files) {
  if (std::ranges::none_of(schema, IsLargeObject)) return rows;
  return std::make_unique<LobWriter>(std::move(rows), schema, std::move(side_files));
}

Status GatherSideFiles(const Location& staged, const Location& rows) {
  ARROW_ASSIGN_OR_RAISE(const auto files, staged.List());
  const Location directory = rows.Child(kLobDirectory);
  if (!files.empty()) ARROW_RETURN_NOT_OK(directory.MakeDirectory());
  for (const Entry& file : files) {
    ARROW_RETURN_NOT_OK(staged.Child(file.name).MoveTo(directory.Child(file.name)));
  }
  return Status::OK();
}

}  // namespace ladle

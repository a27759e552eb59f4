#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "files/jdbc_types.h"
#include "files/large_objects/lob_file.h"
#include "files/large_objects/side_files.h"
#include "values/conversion.h"
#include "values/original.h"
#include "values/rejection.h"

namespace ladle {
namespace {

// Sqoop's --append renames each run's directory to _lob-00000, _lob-00001, ... and leaves the
// references as they were. `index` -1 is the one that they name.
std::string LobDirectory(int index) {
  return index < 0 ? std::string(kLobDirectory) : fmt::format("{}-{:05}", kLobDirectory, index);
}

Result<DataFile> FindLobFile(const DataFile& file, std::string_view path) {
  for (int index = -1;; ++index) {
    const Location directory = file.location.Parent().Child(LobDirectory(index));
    const Location found = directory.Child(path.substr(kLobDirectory.size() + 1));
    ARROW_ASSIGN_OR_RAISE(auto info, found.Stat());
    if (info.is_file()) return DataFile{found, info.size};
    ARROW_ASSIGN_OR_RAISE(info, directory.Stat());
    if (index >= 0 && !info.is_directory()) {
      return Error(
          "its value is in {}, which is missing; copy the directory {} along with the rows",
          file.location.Parent().Child(path).url, kLobDirectory);
    }
  }
}

// A reference takes little room and its object much, so a batch is handed on in slices.
class LobReader final : public Reader {
 public:
  LobReader(DataFile file, std::unique_ptr<Reader> rows, Schema columns,
            std::vector<size_t> referring, Conversion checks)
      : file_(std::move(file)),
        rows_(std::move(rows)),
        columns_(std::move(columns)),
        referring_(std::move(referring)),
        checks_(std::move(checks)) {
    for (const size_t i : referring_) builders_.emplace_back(columns_[i].type);
  }

  Result<Batch> Next() override {
    first_ = next_;
    if (batch_ == nullptr) {
      first_ = next_ = 0;
      ARROW_RETURN_NOT_OK(ReadBatch());
      if (batch_ == nullptr) return nullptr;
      if (!HasReferences()) {
        next_ = batch_->num_rows();
        ARROW_RETURN_NOT_OK(PassOnRejections());
        return checks_.Apply(*std::exchange(batch_, nullptr));
      }
    }
    ARROW_ASSIGN_OR_RAISE(const Batch slice, ResolveSlice());
    ARROW_RETURN_NOT_OK(PassOnRejections());
    if (next_ == batch_->num_rows()) batch_ = nullptr;
    return checks_.Apply(*slice);
  }

  std::string Locate(int64_t row) override { return rows_->Locate(first_ + row); }

 private:
  // What is rejected of it waits for the slice that has its row.
  Status ReadBatch() {
    if (Rejections::OfThisThread() == nullptr) return rows_->Next().Value(&batch_);
    Rejections rejections(Rejections::Grouping::kNone);
    ARROW_ASSIGN_OR_RAISE(batch_, rows_->Next());
    rejected_ = rejections.Take();
    return Status::OK();
  }

  Status PassOnRejections() const {
    for (const Rejections::Group& one : rejected_) {
      const int64_t row = RowOf(one.first).value_or(0);
      if (row < first_ || row >= next_) continue;
      // A line that only refers to its object cannot stand for the row.
      const Status refusal = one.column.empty() && RefersToObject(one.first)
                                 ? one.first.WithDetail(nullptr)
                                 : one.first;
      ARROW_RETURN_NOT_OK(Reject(row - first_, one.column, one.kind,
                                 [&] { return AboutRow(row - first_, refusal); }));
    }
    return Status::OK();
  }

  static bool RefersToObject(const Status& refusal) {
    const Original* original = OriginalOf(refusal);
    if (original == nullptr) return false;
    const auto* fields = std::get_if<Original::Fields>(&original->text);
    if (fields == nullptr) return MayHoldLobReference(std::get<std::string>(original->text));
    return std::ranges::any_of(
        *fields, [](const TextOrNull& field) { return field && MayHoldLobReference(*field); });
  }

  ColumnView View(size_t column) const { return ColumnView(*batch_->column_data()[column]); }

  bool HasReferences() const {
    return batch_->num_rows() > 0 && std::ranges::any_of(referring_, [this](size_t i) {
             return MayHoldLobReference(View(i).AllBytes());
           });
  }

  Result<std::string_view> Resolve(size_t column, std::string_view value) {
    const std::optional<LobReference> reference = LobReference::Parse(value);
    if (!reference) return value;
    auto& [path, reader] = open_[column];
    if (path != reference->path) {
      ARROW_ASSIGN_OR_RAISE(const DataFile found, FindLobFile(file_, reference->path));
      ARROW_ASSIGN_OR_RAISE(reader, LobFileReader::Open(found));
      path = reference->path;
    }
    return reader.Read(*reference);
  }

  Result<Batch> ResolveSlice() {
    for (ColumnBuilder& builder : builders_) builder.Start(batch_->num_rows() - first_);
    for (size_t bytes = 0; next_ < batch_->num_rows() && bytes < kBatchBytes; ++next_) {
      const int64_t row = next_ - first_;
      for (size_t i = 0; i < referring_.size(); ++i) {
        const ColumnView view = View(referring_[i]);
        if (view.IsNull(next_)) {
          builders_[i].SetNull(row);
          continue;
        }
        const Result<std::string_view> object = Resolve(i, view.Bytes(next_));
        if (!object.ok()) {
          return AboutRow(row, At("column " + columns_[referring_[i]].name, object.status()));
        }
        builders_[i].SetBytes(row, *object);
        bytes += object->size();
      }
    }
    const int64_t rows = next_ - first_;
    arrow::ArrayDataVector columns = batch_->Slice(first_, rows)->column_data();
    for (size_t i = 0; i < referring_.size(); ++i)
      columns[referring_[i]] = builders_[i].Finish(rows);
    return arrow::RecordBatch::Make(batch_->schema(), rows, std::move(columns));
  }

  DataFile file_;
  std::unique_ptr<Reader> rows_;
  std::vector<Rejections::Group> rejected_;  // Of batch_.
  Schema columns_;
  std::vector<size_t> referring_;  // The columns that may have references.
  Conversion checks_;
  std::vector<ColumnBuilder> builders_;
  std::map<size_t, std::pair<std::string, LobFileReader>> open_;
  Batch batch_;
  // Of `batch_`: where the latest slice starts, and where the next does.
  int64_t first_ = 0;
  int64_t next_ = 0;
};

}  // namespace

bool HoldsLobs(const Entry& entry) {
  return entry.is_directory() && (entry.name == LobDirectory(-1) || entry.name == LobDirectory(0));
}

Result<bool> HasLobsBeside(const DataFile& file) {
  if (file.has_lobs_beside) return *file.has_lobs_beside;
  for (const int index : {-1, 0}) {
    ARROW_ASSIGN_OR_RAISE(const auto info,
                          file.location.Parent().Child(LobDirectory(index)).Stat());
    if (info.is_directory()) return true;
  }
  return false;
}

Result<std::unique_ptr<Reader>> ReadWithLobs(
    const DataFile& file, const Schema& schema, std::span<const int> wanted, const Rules& rules,
    const std::function<Result<std::unique_ptr<Reader>>(const Schema&)>& open) {
  // Without side files, a reference in place of bytes is an error, but text may say anything.
  ARROW_ASSIGN_OR_RAISE(const bool has_lobs, HasLobsBeside(file));
  Schema unlimited = schema;
  Schema read;
  Schema columns;
  std::vector<size_t> referring;
  for (const int position : wanted) {
    Type& type = unlimited[position].type;
    if (type.kind == Kind::kBinary ||
        (type.kind == Kind::kString && (has_lobs || IsLargeObject(schema[position])))) {
      referring.push_back(columns.size());
      type.length = 0;
    }
    read.push_back(unlimited[position]);
    columns.push_back(schema[position]);
  }
  ARROW_ASSIGN_OR_RAISE(std::unique_ptr<Reader> rows, open(unlimited));
  if (referring.empty()) return rows;
  // The objects have yet to meet their columns' limits; and a CLOB, that it be UTF-8.
  ARROW_ASSIGN_OR_RAISE(
      Conversion checks,
      Conversion::Make(read, columns, rules,
                       has_lobs ? Conversion::kAllColumns : Conversion::kChangedColumns));
  return std::make_unique<LobReader>(file, std::move(rows), std::move(columns),
                                     std::move(referring), std::move(checks));
}

}  // namespace ladle

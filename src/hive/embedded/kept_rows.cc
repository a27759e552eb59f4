#include "hive/embedded/kept_rows.h"

#include <utility>
#include <vector>

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>

#include "engine/scratch_file.h"

namespace ladle::hive::embedded {
namespace {

// Joins are ordered before the rows can be counted.
constexpr int64_t kGuessedRows = 100'000;

}  // namespace

struct KeptRows::Store {
  explicit Store(const std::filesystem::path& home)
      : file(ScratchFolder(home), "keep the rows of a subquery") {}

  ScratchFile file;
  std::shared_ptr<arrow::Schema> schema;
  std::vector<ScratchFile::Block> batches;
};

class KeptRows::StoreReader final : public Reader {
 public:
  StoreReader(std::shared_ptr<const Store> store, std::vector<int> wanted)
      : store_(std::move(store)), wanted_(std::move(wanted)) {}

  Result<Batch> Next() override {
    if (next_ == store_->batches.size()) return nullptr;
    const auto [offset, size] = store_->batches[next_++];
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> bytes,
                          arrow::AllocateBuffer(static_cast<int64_t>(size)));
    ARROW_RETURN_NOT_OK(store_->file.Read(offset, {bytes->mutable_data_as<char>(), size}));
    arrow::io::BufferReader input(bytes);
    ARROW_ASSIGN_OR_RAISE(const Batch batch,
                          arrow::ipc::ReadRecordBatch(store_->schema, nullptr, {}, &input));
    return batch->SelectColumns(wanted_);
  }
  std::string Locate(int64_t /*row*/) override { return "a row of the subquery"; }

 private:
  std::shared_ptr<const Store> store_;
  std::vector<int> wanted_;
  size_t next_ = 0;
};

KeptRows::KeptRows(const Context& context, AnalysedQuery query)
    : context_(context),
      query_(std::move(query)),
      store_(std::make_shared<Store>(context.settings.home)) {}

Result<std::string> KeptRows::Select() const {
  const auto open = [store = store_](std::vector<int> wanted) -> Result<std::unique_ptr<Reader>> {
    return std::make_unique<StoreReader>(store, std::move(wanted));
  };
  ARROW_ASSIGN_OR_RAISE(
      const std::string from,
      context_.scans.Add({.schema = columns(), .parts = {{.open = open}}, .rows = kGuessedRows}));
  return "SELECT * EXCLUDE (tag) FROM " + from;
}

Status KeptRows::Fill() {
  return context_.ForEachBatch(query_.sql, columns(), [&](const arrow::RecordBatch& batch) {
    store_->schema = batch.schema();
    ARROW_ASSIGN_OR_RAISE(const auto bytes, arrow::ipc::SerializeRecordBatch(
                                                batch, arrow::ipc::IpcWriteOptions::Defaults()));
    return store_->file.Append(std::string_view(*bytes)).Value(&store_->batches.emplace_back());
  });
}

}  // namespace ladle::hive::embedded

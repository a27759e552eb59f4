// The one user of DuckDB's C++ API, as the C one cannot add a file system.
#include "query/remote_files.h"

#include <map>
#include <mutex>
#include <utility>

#include <arrow/io/memory.h>
#include <duckdb/common/file_system.hpp>
#include <duckdb/main/client_context.hpp>
#include <duckdb/main/connection.hpp>
#include <duckdb/main/database.hpp>

namespace ladle::query {

struct RemoteFiles::Table {
  struct File {
    Location location;
    int64_t size = 0;
    const char* bytes = nullptr;  // In the place of a location.
  };

  std::optional<File> Find(const std::string& path) const {
    const std::scoped_lock lock(mutex);
    const auto found = files.find(path);
    return found == files.end() ? std::nullopt : std::optional(found->second);
  }

  mutable std::mutex mutex;
  std::map<std::string, File> files;
  int64_t added = 0;  // No path is used twice, so DuckDB can have nothing stale of one.
};

namespace {

// DuckDB reads ahead in large pieces only under a scheme that it knows to be remote.
constexpr std::string_view kPrefix = "s3://ladle-remote-files/";

template <typename T>
T OrThrow(Result<T> result) {
  if (!result.ok()) throw duckdb::IOException(result.status().message());
  return *std::move(result);
}

struct Handle final : duckdb::FileHandle {
  Handle(duckdb::FileSystem& system, const std::string& name, duckdb::FileOpenFlags open_flags,
         RemoteFiles::Table::File listed)
      : FileHandle(system, name, open_flags),
        file(std::move(listed)),
        input(file.bytes == nullptr
                  ? OrThrow(file.location.Open())
                  : std::make_shared<arrow::io::BufferReader>(
                        std::make_shared<arrow::Buffer>(std::string_view(file.bytes, file.size)))) {
  }

  void Close() override {}

  RemoteFiles::Table::File file;
  InputFile input;
  int64_t position = 0;
};

class Adaptor final : public duckdb::FileSystem {
 public:
  explicit Adaptor(std::shared_ptr<const RemoteFiles::Table> table) : table_(std::move(table)) {}

  std::string GetName() const override { return "Ladle"; }
  bool CanHandleFile(const std::string& path) override { return path.starts_with(kPrefix); }
  bool CanSeek() override { return true; }
  bool OnDiskFile(duckdb::FileHandle& /*handle*/) override { return false; }

  bool FileExists(const std::string& path,
                  duckdb::optional_ptr<duckdb::FileOpener> /*opener*/) override {
    return table_->Find(path).has_value();
  }

  duckdb::vector<duckdb::OpenFileInfo> Glob(const std::string& path,
                                            duckdb::FileOpener* /*opener*/) override {
    return {duckdb::OpenFileInfo(path)};
  }

  duckdb::unique_ptr<duckdb::FileHandle> OpenFile(
      const std::string& path, duckdb::FileOpenFlags flags,
      duckdb::optional_ptr<duckdb::FileOpener> /*opener*/) override {
    return duckdb::make_uniq<Handle>(*this, path, flags, table_->Find(path).value());
  }

  int64_t GetFileSize(duckdb::FileHandle& handle) override {
    return static_cast<Handle&>(handle).file.size;
  }

  duckdb::timestamp_t GetLastModifiedTime(duckdb::FileHandle& /*handle*/) override {
    return duckdb::timestamp_t(0);
  }

  using FileSystem::Read;
  void Read(duckdb::FileHandle& handle, void* buffer, int64_t size, idx_t position) override {
    const auto& own = static_cast<Handle&>(handle);
    if (OrThrow(own.input->ReadAt(static_cast<int64_t>(position), size, buffer)) != size)
      throw duckdb::IOException(own.file.location.url + " is cut short");
  }

  int64_t Read(duckdb::FileHandle& handle, void* buffer, int64_t size) override {
    auto& own = static_cast<Handle&>(handle);
    const int64_t count = OrThrow(own.input->ReadAt(own.position, size, buffer));
    own.position += count;
    return count;
  }
  void Seek(duckdb::FileHandle& handle, idx_t position) override {
    static_cast<Handle&>(handle).position = static_cast<int64_t>(position);
  }
  idx_t SeekPosition(duckdb::FileHandle& handle) override {
    return static_cast<Handle&>(handle).position;
  }

 private:
  std::shared_ptr<const RemoteFiles::Table> table_;
};

}  // namespace

Status RemoteFiles::Register() {
  if (table_ != nullptr) return Status::OK();
  // It would fill the memory with pieces that no later query can ask for.
  ARROW_RETURN_NOT_OK(session_.Execute("SET GLOBAL enable_external_file_cache = false"));
  ARROW_ASSIGN_OR_RAISE(duckdb_connection connection, session_.Connection());
  table_ = std::make_shared<Table>();
  reinterpret_cast<duckdb::Connection*>(connection)
      ->context->db->GetFileSystem()
      .RegisterSubSystem(duckdb::make_uniq<Adaptor>(table_));
  return Status::OK();
}

Result<std::string> RemoteFiles::Add(std::string_view text) {
  ARROW_RETURN_NOT_OK(Register());
  const std::scoped_lock lock(table_->mutex);
  std::string path = fmt::format("{}{}", kPrefix, table_->added++);
  table_->files[path] = {.size = std::ssize(text), .bytes = text.begin()};
  return path;
}

Result<std::string> RemoteFiles::Add(const Location& file, int64_t size) {
  ARROW_RETURN_NOT_OK(Register());
  // An error that names the path then tells which file is meant.
  std::string path = fmt::format("{}{}/{}", kPrefix, table_->added++, file.url);
  std::erase_if(path, [](char c) { return c == '*' || c == '?' || c == '['; });
  table_->files[path] = {file, size};
  return path;
}

void RemoteFiles::Clear() {
  if (table_ != nullptr) table_->files.clear();
}

}  // namespace ladle::query

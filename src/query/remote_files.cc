// Through DuckDB's C++ API, as the C one cannot add a file system.
#include "query/remote_files.h"

#include <map>
#include <utility>

#include <duckdb/common/file_system.hpp>
#include <duckdb/main/client_context.hpp>
#include <duckdb/main/connection.hpp>
#include <duckdb/main/database.hpp>

namespace ladle::query {

// It changes only between queries.
struct RemoteFiles::Table {
  struct File {
    Location location;
    int64_t size = 0;
  };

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
        input(OrThrow(file.location.Open())) {}

  void Close() override {}

  RemoteFiles::Table::File file;
  InputFile input;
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
    return table_->files.contains(path);
  }

  duckdb::vector<duckdb::OpenFileInfo> Glob(const std::string& path,
                                            duckdb::FileOpener* /*opener*/) override {
    return {duckdb::OpenFileInfo(path)};
  }

  duckdb::unique_ptr<duckdb::FileHandle> OpenFile(
      const std::string& path, duckdb::FileOpenFlags flags,
      duckdb::optional_ptr<duckdb::FileOpener> /*opener*/) override {
    return duckdb::make_uniq<Handle>(*this, path, flags, table_->files.at(path));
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

 private:
  std::shared_ptr<const RemoteFiles::Table> table_;
};

}  // namespace

Result<std::string> RemoteFiles::Add(const Location& file, int64_t size) {
  if (table_ == nullptr) {
    ARROW_ASSIGN_OR_RAISE(duckdb_connection connection, session_.Connection());
    table_ = std::make_shared<Table>();
    reinterpret_cast<duckdb::Connection*>(connection)
        ->context->db->GetFileSystem()
        .RegisterSubSystem(duckdb::make_uniq<Adaptor>(table_));
  }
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

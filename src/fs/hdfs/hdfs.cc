#include "fs/hdfs/hdfs.h"

#include <utility>
#include <vector>

#include "fs/hdfs/attributes.h"
#include "fs/hdfs/connection.h"
#include "fs/hdfs/input.h"
#include "fs/hdfs/output.h"

namespace ladle::hdfs {
namespace {

class Hdfs final : public FileSystem {
 public:
  explicit Hdfs(Options options)
      : connection_(std::make_shared<Connection>(std::move(options))),
        attributes_(MakeAttributes(connection_)) {}

  Result<Entry> Stat(const Location& place) override {
    auto entry = connection_->retrier().Run([&] { return connection_->TryStat(place.path); });
    if (entry.status().IsKeyError()) entry = Entry();
    if (entry.ok()) entry->name = place.Name();
    return At("cannot look at " + place.url, std::move(entry));
  }

  Result<std::vector<Entry>> List(const Location& directory) override {
    auto entries = connection_->Ask<std::vector<Entry>>(
        [path = directory.path](const auto* client, crate::OnFailure failed) {
          std::vector<Entry> found;
          auto keep = [&](const crate::FileStatus& status) { found.push_back(EntryOf(status)); };
          ladle_hdfs_list(client, path.c_str(), crate::ReceiveWith<crate::FileStatus>(keep),
                          failed);
          return found;
        });
    if (entries.status().IsKeyError()) return std::vector<Entry>();
    if (!entries.ok()) return At("cannot list " + directory.url, entries.status());
    for (Entry& entry : *entries) {
      // The listing of a file is that file.
      if (entry.name == directory.path) {
        return Error("cannot list {}: Not a directory", directory.url);
      }
      entry.name.erase(0, entry.name.rfind('/') + 1);
    }
    return entries;
  }

  Status MakeDirectory(const Location& directory) override {
    const auto call = [path = directory.path](const auto* client, crate::OnFailure failed) {
      ladle_hdfs_make_directory(client, path.c_str(), failed);
    };
    return At("cannot create " + directory.url, connection_->Change(call));
  }

  Status MoveTo(const Location& from, const Location& to) override {
    const auto call = [a = from.path, b = to.path](const auto* client, crate::OnFailure failed) {
      ladle_hdfs_rename(client, a.c_str(), b.c_str(), failed);
    };
    int attempts = 0;
    const Status outcome = connection_->retrier().Run([&]() -> Status {
      Status moved = connection_->Try(Connection::Kind::kChange, call);
      if (++attempts == 1 || !moved.IsKeyError()) return moved;
      // An earlier attempt may have lost only its answer.
      const Status source = connection_->TryStat(from.path).status();
      if (source.IsKeyError()) return connection_->TryStat(to.path).status();
      return source.ok() ? moved : source;
    });
    return At(fmt::format("cannot move {} to {}", from.url, to.url), outcome);
  }

  Status Remove(const Location& place) override {
    const Status removed =
        connection_->Change([path = place.path](const auto* client, crate::OnFailure failed) {
          ladle_hdfs_remove(client, path.c_str(), failed);
        });
    return removed.IsKeyError() ? Status::OK() : At("cannot remove " + place.url, removed);
  }

  Result<InputFile> Open(const Location& file) override { return OpenInput(connection_, file); }

  Result<OutputFile> Create(const Location& file) override {
    return OpenOutput(connection_, file, WriteMode::kCreate);
  }

  Result<bool> CreateNew(const Location& file, std::string_view bytes) override {
    const Result<OutputFile> output = OpenOutput(connection_, file, WriteMode::kCreateNew);
    if (output.status().IsAlreadyExists()) return false;
    ARROW_RETURN_NOT_OK(output);
    ARROW_RETURN_NOT_OK((*output)->Write(bytes));
    ARROW_RETURN_NOT_OK((*output)->Close());
    return true;
  }

  Attributes* attributes() override { return attributes_.get(); }

 private:
  const std::shared_ptr<Connection> connection_;
  const std::unique_ptr<Attributes> attributes_;
};

}  // namespace

Result<std::shared_ptr<FileSystem>> OpenFileSystem(const Remote& remote) {
  ARROW_ASSIGN_OR_RAISE(Options options, Options::Of(remote));
  return std::make_shared<Hdfs>(std::move(options));
}

}  // namespace ladle::hdfs

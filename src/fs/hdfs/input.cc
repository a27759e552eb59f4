#include "fs/hdfs/input.h"

#include <mutex>
#include <span>
#include <utility>

#include "fs/ranged_input.h"

namespace ladle::hdfs {
namespace {

using Kind = Connection::Kind;
using Reader = std::shared_ptr<crate::Reader>;
using Stream = std::shared_ptr<crate::Stream>;

// The crate's threads receive and check up to 6 MB beyond this.
constexpr int64_t kFetchBytes = int64_t{1} << 20;

class File : public std::enable_shared_from_this<File> {
 public:
  File(std::shared_ptr<Connection> connection, std::string path)
      : connection_(std::move(connection)),
        path_(std::move(path)),
        retrier_(connection_->options().transfer_patience, /*remedy=*/"") {}

  int64_t size() const { return size_; }
  Retrier& retrier() { return retrier_; }

  Status TryToOpen() {
    ARROW_ASSIGN_OR_RAISE(const Entry entry, connection_->TryStat(path_));
    if (entry.is_directory()) return Error("Is a directory");
    modified_nanos_ = entry.modified_nanos;
    ARROW_ASSIGN_OR_RAISE(const Blocks blocks, connection_->TryLocate(path_));
    reader_ = blocks.reader;
    size_ = blocks.complete_bytes;
    return Status::OK();
  }

  Result<Download> Start(int64_t offset, int64_t length) {
    ARROW_ASSIGN_OR_RAISE(const Reader reader, CurrentReader());
    const auto call = [reader, offset, length](auto*, crate::OnFailure failed) {
      crate::Stream* stream = nullptr;
      ladle_hdfs_stream(reader.get(), offset, length, &stream, failed);
      return Stream(stream, crate::ladle_hdfs_drop_stream);
    };
    ARROW_ASSIGN_OR_RAISE(const Stream stream, connection_->Try<Stream>(Kind::kRead, call));
    return Download([self = shared_from_this(), stream](std::span<char> out) {
      return self->Fill(stream, out);
    });
  }

 private:
  // A reader never goes back to a DataNode that failed it, so a failure takes a new one.
  Result<Reader> CurrentReader() {
    const std::scoped_lock lock(mutex_);
    if (reader_ != nullptr) return reader_;
    ARROW_ASSIGN_OR_RAISE(const Blocks blocks, connection_->TryLocate(path_));
    ARROW_ASSIGN_OR_RAISE(const Entry entry, connection_->TryStat(path_));
    if (entry.modified_nanos != modified_nanos_ || blocks.complete_bytes < size_) {
      return Error("it was changed while it was being read; run the command again");
    }
    return reader_ = blocks.reader;
  }

  Result<size_t> Fill(const Stream& stream, std::span<char> out) {
    int64_t count = ladle_hdfs_take(stream.get(), out.data(), std::ssize(out));
    while (count < std::ssize(out)) {
      const Status fetched =
          connection_->Try(Kind::kRead, [stream](auto*, crate::OnFailure failed) {
            ladle_hdfs_fetch(stream.get(), kFetchBytes, failed);
          });
      if (!fetched.ok()) {
        const std::scoped_lock lock(mutex_);
        reader_.reset();
        return fetched;
      }
      const int64_t more = ladle_hdfs_take(stream.get(), &out[count], std::ssize(out) - count);
      if (more == 0) break;
      count += more;
    }
    return count;
  }

  const std::shared_ptr<Connection> connection_;
  const std::string path_;
  Retrier retrier_;
  int64_t size_ = 0;
  int64_t modified_nanos_ = 0;
  std::mutex mutex_;
  Reader reader_;
};

}  // namespace

Result<InputFile> OpenInput(const std::shared_ptr<Connection>& connection, const Location& file) {
  const auto opened = std::make_shared<File>(connection, file.path);
  ARROW_RETURN_NOT_OK(At("cannot open " + file.url,
                         connection->retrier().Run([&] { return opened->TryToOpen(); })));
  return RangedInput(
      file.url, opened->size(), opened->retrier(),
      [opened](int64_t offset, int64_t length) { return opened->Start(offset, length); });
}

}  // namespace ladle::hdfs

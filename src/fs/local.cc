#include "fs/local.h"

#include <cerrno>
#include <filesystem>
#include <map>
#include <mutex>
#include <utility>

#include <arrow/io/file.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ladle {
namespace {

// What Hadoop reports for a local file.
constexpr int64_t kBlockBytes = int64_t{32} << 20;

// How much is written between requests to start putting it on disk.
constexpr int64_t kWriteBackBytes = int64_t{8} << 20;

// Arrow's own stream can neither sync nor start write-back.
class LocalOutput final : public arrow::io::OutputStream {
 public:
  LocalOutput(int descriptor, std::string url) : descriptor_(descriptor), url_(std::move(url)) {}
  ~LocalOutput() override { std::ignore = Abort(); }

  using OutputStream::Write;
  Status Write(const void* data, int64_t size) override {
    for (int64_t done = 0; done < size;) {
      const ssize_t count = write(descriptor_, static_cast<const char*>(data) + done, size - done);
      if (count < 0 && errno != EINTR) return Failure();
      if (count > 0) done += count;
    }
    size_ += size;
    // The disk then works alongside us, and Close() waits only for the last piece.
    if (size_ - written_back_ >= kWriteBackBytes) {
      const int64_t from = std::exchange(written_back_, size_ - size_ % kWriteBackBytes);
      if (sync_file_range(descriptor_, from, written_back_ - from, SYNC_FILE_RANGE_WRITE) != 0) {
        return Failure();
      }
    }
    return Status::OK();
  }

  Status Close() override {
    if (closed()) return Status::OK();
    // An empty file is only a name, which the step that publishes it syncs.
    if (size_ > 0 && fdatasync(descriptor_) != 0) return Failure();
    if (close(std::exchange(descriptor_, -1)) != 0) return Failure();
    return Status::OK();
  }

  Status Abort() override {
    if (!closed()) close(std::exchange(descriptor_, -1));
    return Status::OK();
  }

  bool closed() const override { return descriptor_ < 0; }
  Result<int64_t> Tell() const override { return size_; }

 private:
  Status Failure() const {
    const bool full = errno == ENOSPC || errno == EDQUOT;
    const Status failure = SystemError("cannot write " + url_);
    return full ? failure.WithMessage(failure.message(), "; free some space there") : failure;
  }

  int descriptor_;
  std::string url_;
  int64_t size_ = 0;
  int64_t written_back_ = 0;
};

int64_t NanosOf(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

class Local final : public FileSystem {
 public:
  bool is_local() const override { return true; }

  Result<Entry> Stat(const Location& place) override {
    struct stat facts = {};
    if (lstat(place.path.c_str(), &facts) != 0) {
      if (errno == ENOENT || errno == ENOTDIR) return Entry{.name = place.Name()};
      return SystemError("cannot look at " + place.url);
    }
    const bool is_link = S_ISLNK(facts.st_mode);
    if (is_link) stat(place.path.c_str(), &facts);
    Entry entry = {.kind = S_ISREG(facts.st_mode)   ? Entry::Kind::kFile
                           : S_ISDIR(facts.st_mode) ? Entry::Kind::kDirectory
                                                    : Entry::Kind::kOther,
                   .name = place.Name(),
                   .is_link = is_link,
                   .size = facts.st_size,
                   .modified_nanos = NanosOf(facts.st_mtim),
                   .accessed_nanos = NanosOf(facts.st_atim),
                   .permissions = static_cast<int>(facts.st_mode & 07777),
                   .block_size = kBlockBytes,
                   .identity = std::to_string(facts.st_ino)};
    NameOwners(facts, entry);
    return entry;
  }

  Result<std::vector<Entry>> List(const Location& directory) override {
    std::vector<Entry> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator child(directory.path, error), end;
         !error && child != end; child.increment(error)) {
      ARROW_ASSIGN_OR_RAISE(Entry entry, Stat(directory.Child(child->path().filename().native())));
      if (entry.exists()) entries.push_back(std::move(entry));
    }
    if (!error || error == std::errc::no_such_file_or_directory) return entries;
    return Error("cannot list {}: {}", directory.url, error.message());
  }

  Status MakeDirectory(const Location& directory) override {
    std::error_code error;
    std::filesystem::create_directories(directory.path, error);
    return error ? Error("cannot create {}: {}", directory.url, error.message()) : Status::OK();
  }

  Status MoveTo(const Location& from, const Location& to) override {
    if (rename(from.path.c_str(), to.path.c_str()) == 0) return Status::OK();
    return SystemError(fmt::format("cannot move {} to {}", from.url, to.url));
  }

  Status Remove(const Location& place) override {
    std::error_code error;
    std::filesystem::remove_all(place.path, error);
    if (!error || error == std::errc::not_a_directory) return Status::OK();
    return Error("cannot remove {}: {}", place.url, error.message());
  }

  Result<InputFile> Open(const Location& file) override {
    ARROW_ASSIGN_OR_RAISE(InputFile input, At(file.url, arrow::io::ReadableFile::Open(file.path)));
    return input;
  }

  Result<OutputFile> Create(const Location& file) override {
    const int descriptor = open(file.path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) return SystemError("cannot create " + file.url);
    return std::make_shared<LocalOutput>(descriptor, file.url);
  }

 private:
  // Each name costs a search of a file, or a call to a directory server.
  void NameOwners(const struct stat& facts, Entry& entry) {
    const std::scoped_lock lock(mutex_);
    const auto [known, is_new] = owners_.try_emplace({facts.st_uid, facts.st_gid});
    if (is_new) {
      const passwd* user = getpwuid(facts.st_uid);
      const group* team = getgrgid(facts.st_gid);
      known->second = {user != nullptr ? user->pw_name : std::to_string(facts.st_uid),
                       team != nullptr ? team->gr_name : std::to_string(facts.st_gid)};
    }
    std::tie(entry.owner, entry.group) = known->second;
  }

  std::mutex mutex_;
  std::map<std::pair<uid_t, gid_t>, std::pair<std::string, std::string>> owners_;
};

}  // namespace

std::shared_ptr<FileSystem> LocalFileSystem() {
  static const auto local = std::make_shared<Local>();
  return local;
}

}  // namespace ladle

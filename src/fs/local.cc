#include "fs/local.h"

#include <array>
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
#include <sys/xattr.h>
#include <unistd.h>

#include "base/confinement.h"
#include "base/pinned_path.h"
#include "fs/attributes.h"

namespace ladle {
namespace {

// What Hadoop reports for a local file.
constexpr int64_t kBlockBytes = int64_t{32} << 20;

// How much is written between requests to start putting it on disk.
constexpr int64_t kWriteBackBytes = int64_t{8} << 20;

// How much of a download may be on its way to the disk.
constexpr int64_t kDownloadCacheBytes = 4 * kWriteBackBytes;

enum class Caching { kAll, kLatest };

// The C library answers about users and groups in one buffer for all threads.
std::mutex accounts_mutex;

// Arrow's own stream can neither sync nor start write-back.
class LocalOutput final : public arrow::io::OutputStream {
 public:
  LocalOutput(int descriptor, std::string url, Caching caching)
      : descriptor_(descriptor), url_(std::move(url)), caching_(caching) {}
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
      if (caching_ == Caching::kLatest) return Uncache(written_back_ - kDownloadCacheBytes);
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
  Status Uncache(int64_t until) {
    if (until <= uncached_) return Status::OK();
    const int64_t from = std::exchange(uncached_, until);
    if (sync_file_range(descriptor_, from, until - from, SYNC_FILE_RANGE_WAIT_BEFORE) != 0) {
      return Failure();
    }
    posix_fadvise(descriptor_, from, until - from, POSIX_FADV_DONTNEED);
    return Status::OK();
  }

  Status Failure() const {
    const bool full = errno == ENOSPC || errno == EDQUOT;
    const Status failure = SystemError("cannot write " + url_);
    return full ? failure.WithMessage(failure.message(), "; free some space there") : failure;
  }

  int descriptor_;
  std::string url_;
  Caching caching_;
  int64_t size_ = 0;
  int64_t written_back_ = 0;
  int64_t uncached_ = 0;
};

int64_t NanosOf(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

timespec TimeOf(int64_t nanos) {
  if (nanos < 0) return {.tv_nsec = UTIME_OMIT};
  return {.tv_sec = nanos / 1'000'000'000, .tv_nsec = nanos % 1'000'000'000};
}

Result<OutputFile> OpenOutput(const Location& file, int flags, Caching caching = Caching::kAll) {
  ARROW_ASSIGN_OR_RAISE(const int descriptor,
                        OpenReachable(file.path, O_WRONLY | O_CLOEXEC | flags));
  if (descriptor >= 0) return std::make_shared<LocalOutput>(descriptor, file.url, caching);
  return SystemError(((flags & O_CREAT) != 0 ? "cannot create " : "cannot append to ") + file.url);
}

// One that has no name is shown by its number, so that is taken too.
Result<uint32_t> NumberAsId(const std::string& name, std::string_view kind) {
  if (name.empty()) return static_cast<uint32_t>(-1);  // To chown(), that is no change.
  if (name.size() < 10 && name.find_first_not_of("0123456789") == name.npos) return std::stoi(name);
  return Error("this machine has no {} named {}", kind, name);
}

class LocalAttributes final : public Attributes {
 public:
  Status SetPermissions(const Location& place, int permissions) override {
    ARROW_ASSIGN_OR_RAISE(const auto path, PinnedPath::ToFile(place.path));
    if (chmod(path.c_str(), permissions) == 0) return Status::OK();
    return SystemError("cannot change the permissions of " + place.url);
  }

  Status SetOwner(const Location& place, const std::string& owner,
                  const std::string& group) override {
    ARROW_ASSIGN_OR_RAISE(const auto path, PinnedPath::ToFile(place.path));
    const std::string failure = "cannot change the owner of " + place.url;
    const std::scoped_lock lock(accounts_mutex);
    const passwd* user = getpwnam(owner.c_str());
    ARROW_ASSIGN_OR_RAISE(const uid_t user_id,
                          user != nullptr ? user->pw_uid : At(failure, NumberAsId(owner, "user")));
    const struct group* team = getgrnam(group.c_str());
    ARROW_ASSIGN_OR_RAISE(const gid_t group_id,
                          team != nullptr ? team->gr_gid : At(failure, NumberAsId(group, "group")));
    return chown(path.c_str(), user_id, group_id) == 0 ? Status::OK() : SystemError(failure);
  }

  Status SetTimes(const Location& place, int64_t modified_nanos, int64_t accessed_nanos) override {
    ARROW_ASSIGN_OR_RAISE(const auto path, PinnedPath::ToFile(place.path));
    const std::array times = {TimeOf(accessed_nanos), TimeOf(modified_nanos)};
    if (utimensat(AT_FDCWD, path.c_str(), times.data(), 0) == 0) return Status::OK();
    return SystemError("cannot set the times of " + place.url);
  }

  Status SetReplication(const Location& file, int replication) override {
    return replication == 1 ? Status::OK()
                            : Error("{} is on this machine, which keeps no replicas", file.url);
  }

  Result<Usage> UsageOf(const Location& place) override { return CountUsage(place); }

  Result<std::vector<std::string>> AclOf(const Location& place) override {
    for (const char* name : {"system.posix_acl_access", "system.posix_acl_default"}) {
      if (getxattr(place.path.c_str(), name, nullptr, 0) > 0) return NoAcls(place);
    }
    return std::vector<std::string>();
  }

  Status ChangeAcl(const Location& place, AclChange /*change*/,
                   const std::vector<std::string>& /*entries*/) override {
    return NoAcls(place);
  }

  Result<OutputFile> Append(const Location& file) override { return OpenOutput(file, O_APPEND); }

  Result<Capacity> CapacityOf(const Location& place) override {
    std::error_code error;
    const std::filesystem::space_info space = std::filesystem::space(place.path, error);
    if (error) return Error("cannot measure {}: {}", place.url, error.message());
    return Capacity{.bytes = static_cast<int64_t>(space.capacity),
                    .used_bytes = static_cast<int64_t>(space.capacity - space.free),
                    .free_bytes = static_cast<int64_t>(space.available)};
  }

  Result<bool> IsInSafeMode(const Location& /*place*/) override { return false; }

 private:
  static Status NoAcls(const Location& place) {
    return Error("{}: Ladle handles ACLs only on HDFS; use this machine's getfacl or setfacl on {}",
                 place.url, place.path);
  }
};

class Local final : public FileSystem {
 public:
  bool is_local() const override { return true; }

  Result<Entry> Stat(const Location& place) override {
    ARROW_RETURN_NOT_OK(CheckReachable(place.path, Touch::kLook));
    return Describe(place);
  }

  Result<std::vector<Entry>> List(const Location& directory) override {
    ARROW_ASSIGN_OR_RAISE(const auto path, PinnedPath::ToFile(directory.path));
    std::vector<Entry> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator child(path.c_str(), error), end;
         !error && child != end; child.increment(error)) {
      ARROW_ASSIGN_OR_RAISE(Entry entry,
                            Describe(directory.Child(child->path().filename().native())));
      if (entry.exists()) entries.push_back(std::move(entry));
    }
    if (!error || error == std::errc::no_such_file_or_directory) return entries;
    return Error("cannot list {}: {}", directory.url, error.message());
  }

  Status MakeDirectory(const Location& directory) override {
    ARROW_RETURN_NOT_OK(CheckReachable(directory.path, Touch::kLook));
    std::error_code error;
    // For a token, each missing level is made in a folder that has been checked.
    if (CurrentReach() == Reach::kRoots) {
      if (std::filesystem::is_directory(directory.path, error)) return Status::OK();
      if (!directory.IsRoot()) ARROW_RETURN_NOT_OK(MakeDirectory(directory.Parent()));
    }
    ARROW_ASSIGN_OR_RAISE(const auto path, PinnedPath::ToName(directory.path, Touch::kLook));
    std::filesystem::create_directories(path.c_str(), error);
    return error ? Error("cannot create {}: {}", directory.url, error.message()) : Status::OK();
  }

  Status MoveTo(const Location& from, const Location& to) override {
    ARROW_ASSIGN_OR_RAISE(const auto old_name, PinnedPath::ToName(from.path, Touch::kRemove));
    ARROW_ASSIGN_OR_RAISE(const auto new_name, PinnedPath::ToName(to.path, Touch::kOpen));
    if (rename(old_name.c_str(), new_name.c_str()) == 0) return Status::OK();
    return SystemError(fmt::format("cannot move {} to {}", from.url, to.url));
  }

  Status Remove(const Location& place) override {
    ARROW_ASSIGN_OR_RAISE(const auto path, PinnedPath::ToName(place.path, Touch::kRemove));
    std::error_code error;
    std::filesystem::remove_all(path.c_str(), error);
    if (!error || error == std::errc::not_a_directory) return Status::OK();
    return Error("cannot remove {}: {}", place.url, error.message());
  }

  Result<InputFile> Open(const Location& file) override {
    ARROW_ASSIGN_OR_RAISE(const auto path, PinnedPath::ToFile(file.path));
    ARROW_ASSIGN_OR_RAISE(InputFile input,
                          At(file.url, path.Named(arrow::io::ReadableFile::Open(path.c_str()))));
    return input;
  }

  Result<OutputFile> Create(const Location& file) override {
    return OpenOutput(file, O_CREAT | O_TRUNC);
  }

  Attributes* attributes() override { return &attributes_; }

 private:
  Result<Entry> Describe(const Location& place) {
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

  // Each name costs a search of a file, or a call to a directory server.
  void NameOwners(const struct stat& facts, Entry& entry) {
    const std::scoped_lock lock(accounts_mutex);
    const auto [known, is_new] = owners_.try_emplace({facts.st_uid, facts.st_gid});
    if (is_new) {
      const passwd* user = getpwuid(facts.st_uid);
      const group* team = getgrgid(facts.st_gid);
      known->second = {user != nullptr ? user->pw_name : std::to_string(facts.st_uid),
                       team != nullptr ? team->gr_name : std::to_string(facts.st_gid)};
    }
    std::tie(entry.owner, entry.group) = known->second;
  }

  LocalAttributes attributes_;
  std::map<std::pair<uid_t, gid_t>, std::pair<std::string, std::string>> owners_;
};

}  // namespace

Result<OutputFile> CreateDownload(const Location& file) {
  return OpenOutput(file, O_CREAT | O_TRUNC, Caching::kLatest);
}

std::shared_ptr<FileSystem> LocalFileSystem() {
  static const auto local = std::make_shared<Local>();
  return local;
}

}  // namespace ladle

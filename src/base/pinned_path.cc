#include "base/pinned_path.h"

#include <cerrno>
#include <map>
#include <mutex>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>

#include "base/local_file.h"

namespace ladle {
namespace {

namespace stdfs = std::filesystem;

constexpr int kNewFilePermissions = 0666;

bool NeedsPins() { return CurrentReach() == Reach::kRoots; }

}  // namespace

int OpenWithoutLinks(const stdfs::path& absolute, int flags, int permissions) {
  constexpr int kOnTheWay = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  Descriptor folder(open("/", kOnTheWay));
  for (const stdfs::path& name : absolute.parent_path().relative_path()) {
    const int next = openat(folder.number(), name.c_str(), kOnTheWay);
    if (next < 0) return next;
    folder = Descriptor(next);
  }
  const stdfs::path last = absolute.has_filename() ? absolute.filename() : ".";
  return openat(folder.number(), last.c_str(), flags | O_NOFOLLOW, permissions);
}

Result<int> OpenReachable(const stdfs::path& file, int flags) {
  ARROW_ASSIGN_OR_RAISE(const stdfs::path real, ReachableDestination(file, Touch::kOpen));
  return NeedsPins() ? OpenWithoutLinks(real, flags, kNewFilePermissions)
                     : open(file.c_str(), flags, kNewFilePermissions);
}

Status PinnedPath::Pin(const stdfs::path& real, const std::string& suffix) {
  const int number = OpenWithoutLinks(real, O_PATH | O_CLOEXEC, 0);
  if (number < 0 && errno != ENOENT && errno != ENOTDIR)
    return SystemError("cannot reach " + given_);
  // Nothing can be at either of these, for the same reason as at the file's path.
  path_ = number < 0 && errno == ENOTDIR ? "/dev/null/-"
                                         : fmt::format("/proc/self/fd/{}{}", number, suffix);
  descriptor_ = Descriptor(number);
  return Status::OK();
}

Result<PinnedPath> PinnedPath::ToFile(const stdfs::path& file) {
  ARROW_ASSIGN_OR_RAISE(const stdfs::path real, ReachableDestination(file, Touch::kOpen));
  PinnedPath pinned(file);
  if (NeedsPins()) ARROW_RETURN_NOT_OK(pinned.Pin(real, ""));
  return pinned;
}

Result<PinnedPath> PinnedPath::ToName(const stdfs::path& file, Touch touch) {
  ARROW_RETURN_NOT_OK(CheckReachable(file, touch));
  PinnedPath pinned(file);
  if (!NeedsPins()) return pinned;
  ARROW_ASSIGN_OR_RAISE(const stdfs::path real, ReachableDestination(file, touch, LastLink::kKeep));
  ARROW_RETURN_NOT_OK(pinned.Pin(real.parent_path(), "/" + real.filename().native()));
  return pinned;
}

Status PinnedPath::Renamed(const Status& failure) const {
  std::string message = failure.message();
  const size_t at = message.find(path_);
  if (at == message.npos) return failure;
  return failure.WithMessage(message.replace(at, path_.size(), given_));
}

Result<std::string> PinForGood(const stdfs::path& file) {
  ARROW_ASSIGN_OR_RAISE(PinnedPath pinned, PinnedPath::ToFile(file));
  struct stat facts = {};
  if (!NeedsPins()) return file.native();
  if (stat(pinned.c_str(), &facts) != 0) return SystemError("cannot read " + file.native());
  static std::mutex mutex;
  static std::map<std::pair<dev_t, ino_t>, PinnedPath> kept;
  const std::scoped_lock lock(mutex);
  const auto entry = kept.try_emplace({facts.st_dev, facts.st_ino}, std::move(pinned)).first;
  return std::string(entry->second.c_str());
}

Result<std::string> ReadReachableFile(const stdfs::path& file) {
  ARROW_ASSIGN_OR_RAISE(const PinnedPath pinned, PinnedPath::ToFile(file));
  return pinned.Named(ReadSmallFile(pinned.c_str()));
}

}  // namespace ladle

#include "fs/disk.h"

#include <cerrno>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/confinement.h"
#include "base/pinned_path.h"

namespace ladle {
namespace {

// glibc 2.17 and its kernel headers have neither renameat2 nor its flags.
#if defined(__x86_64__)
constexpr long kRenameat2 = 316;
#else
constexpr long kRenameat2 = 276;
#endif
constexpr unsigned kRenameExchange = 2;

}  // namespace

Result<Entry> Look(const Location& place) {
  Result<Entry> entry = place.Stat();
  if (entry.ok() || !place.IsLocal()) return entry;
  ARROW_RETURN_NOT_OK(CheckReachable(place.path, Touch::kLook));
  return Entry();
}

Result<Location> NearestExisting(Location place) {
  for (; !place.IsRoot(); place = place.Parent()) {
    ARROW_ASSIGN_OR_RAISE(const Entry entry, Look(place));
    if (entry.exists()) break;
  }
  return place;
}

Status Sync(const Location& place) {
  if (!place.IsLocal()) return Status::OK();
  const int descriptor = open(place.path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
  Status status = synced ? Status::OK() : SystemError(fmt::format("cannot sync {}", place.url));
  if (descriptor >= 0) close(descriptor);
  return status;
}

Status MakeDurableDirectory(const Location& directory) {
  ARROW_ASSIGN_OR_RAISE(const Entry entry, Look(directory));
  if (entry.exists()) return Status::OK();
  if (directory.IsLocal()) ARROW_RETURN_NOT_OK(MakeDurableDirectory(directory.Parent()));
  ARROW_RETURN_NOT_OK(directory.MakeDirectory());
  return Sync(directory.Parent());
}

Status CheckWritable(const Location& directory) {
  if (!directory.IsLocal()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Location existing, NearestExisting(directory));
  if (access((existing.path + "/").c_str(), W_OK | X_OK) == 0) return Status::OK();
  return SystemError(fmt::format("cannot write in {}", existing.url));
}

Status CheckReach(const Location& from, const Location& to) {
  bool is_together = from.file_system == to.file_system;
  if (is_together && from.IsLocal()) {
    ARROW_RETURN_NOT_OK(CheckWritable(from.Parent()));
    ARROW_RETURN_NOT_OK(CheckWritable(to.Parent()));
    ARROW_ASSIGN_OR_RAISE(const Location existing, NearestExisting(to.Parent()));
    struct stat source = {};
    struct stat destination = {};
    lstat(from.path.c_str(), &source);
    stat(existing.path.c_str(), &destination);
    is_together = source.st_dev == destination.st_dev;
  }
  if (is_together) return Status::OK();
  return Error("cannot move {} to {}, which is on another device; copy it there first", from.url,
               to.url);
}

Result<bool> Exchange(const Location& staged, const Location& target) {
  if (!staged.IsLocal()) return false;
  ARROW_ASSIGN_OR_RAISE(const auto one, PinnedPath::ToName(staged.path, Touch::kRemove));
  ARROW_ASSIGN_OR_RAISE(const auto other, PinnedPath::ToName(target.path, Touch::kRemove));
  if (syscall(kRenameat2, AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), kRenameExchange) == 0) {
    return true;
  }
  if (errno == EINVAL || errno == ENOSYS) return false;  // NFS, and old kernels.
  return SystemError(fmt::format("cannot replace {}", target.url));
}

}  // namespace ladle

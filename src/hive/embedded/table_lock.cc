#include "hive/embedded/table_lock.h"

#include <cerrno>
#include <functional>

#include <fcntl.h>
#include <unistd.h>

namespace ladle::hive::embedded {
namespace {

// F_OFD_SETLK, which the C library names only from 2.20 on. Unlike a process's own locks, these
// also keep threads apart.
constexpr int kSetLockOfOpenFile = 37;
constexpr off_t kFirstPartition = 1;
constexpr off_t kToTheEnd = 0;
// The system goes through all of a file's locks to add one.
constexpr size_t kMostSingleLocks = 1000;

}  // namespace

Result<std::unique_ptr<TableLock>> TableLock::Open(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor < 0) return SystemError(fmt::format("cannot open {}", file.native()));
  return std::make_unique<TableLock>(descriptor);
}

TableLock::~TableLock() { close(descriptor_); }

Result<bool> TableLock::Try(int16_t type, off_t first, off_t count) const {
  struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = first, .l_len = count};
  if (fcntl(descriptor_, kSetLockOfOpenFile, &range) == 0) return true;
  if (errno == EAGAIN || errno == EACCES || errno == EINTR) return false;
  return SystemError("cannot lock a table");
}

Result<bool> TableLock::TryDefinition(bool is_alone) {
  return Try(is_alone ? F_WRLCK : F_RDLCK, 0, 1);
}

Result<bool> TableLock::TryPartitions(std::span<const std::string> names) {
  if (names.size() > kMostSingleLocks) return TryAllPartitions();
  for (const std::string& name : names) {
    const auto place = static_cast<off_t>(std::hash<std::string>()(name) >> 2);
    ARROW_ASSIGN_OR_RAISE(const bool is_taken, Try(F_WRLCK, kFirstPartition + place, 1));
    if (!is_taken) return false;
  }
  return true;
}

Result<bool> TableLock::TryAllPartitions() { return Try(F_WRLCK, kFirstPartition, kToTheEnd); }

Status TableLock::ReleasePartitions() { return Try(F_UNLCK, kFirstPartition, kToTheEnd).status(); }

}  // namespace ladle::hive::embedded

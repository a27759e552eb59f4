#include "store/lock.h"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ladle {

Result<std::unique_ptr<Lock>> Lock::Flock(const std::filesystem::path& file, int operation) {
  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor < 0) return SystemError(fmt::format("cannot open {}", file.native()));
  std::unique_ptr<Lock> lock(new Lock(descriptor));
  while (flock(descriptor, operation) != 0) {
    if (errno == EWOULDBLOCK) return nullptr;
    if (errno != EINTR) return SystemError(fmt::format("cannot lock {}", file.native()));
  }
  // Whoever held it has removed the file, so the lock would keep out nobody.
  struct stat facts = {};
  if (fstat(descriptor, &facts) == 0 && facts.st_nlink == 0) return Flock(file, operation);
  return lock;
}

Result<std::unique_ptr<Lock>> Lock::Take(const std::filesystem::path& file, Mode mode) {
  return Flock(file, mode == Mode::kShared ? LOCK_SH : LOCK_EX);
}

Result<std::unique_ptr<Lock>> Lock::TryTake(const std::filesystem::path& file) {
  return Flock(file, LOCK_EX | LOCK_NB);
}

Lock::~Lock() { close(descriptor_); }

}  // namespace ladle

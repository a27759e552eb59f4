#include "server/instance.h"

#include <cerrno>

#include <fcntl.h>
#include <unistd.h>

#include "base/local_file.h"

namespace ladle::server {
namespace {

constexpr std::string_view kFileName = "server.lock";

// A record lock, unlike store/lock.h's, names its holder. So no stale number is ever signalled.
int lock_descriptor = -1;

}  // namespace

Result<std::optional<RunningServer>> FindServer(const std::filesystem::path& home) {
  const std::filesystem::path file = home / kFileName;
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0 && errno == ENOENT) return std::nullopt;
  struct flock lock = {.l_type = F_WRLCK};
  const bool is_known = descriptor >= 0 && fcntl(descriptor, F_GETLK, &lock) == 0;
  const Status status = is_known ? Status::OK() : SystemError("cannot read " + file.native());
  if (descriptor >= 0) close(descriptor);
  ARROW_RETURN_NOT_OK(status);
  if (lock.l_type == F_UNLCK) return std::nullopt;
  return RunningServer{.process = lock.l_pid, .url = ReadSmallFile(file).ValueOr("")};
}

Status BecomeServer(const std::filesystem::path& home) {
  const std::filesystem::path file = home / kFileName;
  lock_descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  struct flock lock = {.l_type = F_WRLCK};
  if (lock_descriptor >= 0 && fcntl(lock_descriptor, F_SETLK, &lock) == 0)
    return AnnounceServer("");
  if (lock_descriptor < 0 || (errno != EAGAIN && errno != EACCES))
    return SystemError("cannot lock " + file.native());
  return Status::AlreadyExists("a server is already running in ", home.native(),
                               "; stop it with: ladle server stop");
}

Status AnnounceServer(std::string_view url) {
  if (ftruncate(lock_descriptor, 0) == 0 &&
      pwrite(lock_descriptor, url.data(), url.size(), 0) == std::ssize(url)) {
    return Status::OK();
  }
  return SystemError(fmt::format("cannot write {}", kFileName));
}

}  // namespace ladle::server

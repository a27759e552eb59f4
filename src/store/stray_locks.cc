#include "store/stray_locks.h"

#include <unistd.h>

#include "store/lock.h"

namespace ladle {

void RemoveStrayLocks(const Store& store) {
  std::error_code error;
  for (std::filesystem::directory_iterator file(store.LockFile(""), error), end;
       !error && file != end; file.increment(error)) {
    const std::string name = file->path().filename();
    if (!name.starts_with("run-") && !name.starts_with("history-") && !name.starts_with("queue-"))
      continue;
    if (const auto dead = Lock::TryTake(file->path()); dead.ok() && *dead != nullptr)
      unlink(file->path().c_str());
  }
}

}  // namespace ladle

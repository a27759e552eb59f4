#pragma once

#include <deque>
#include <future>
#include <memory>

#include "fs/file_system.h"

namespace ladle {

// Closing a file on a server takes far longer than writing a small one. This lets a thread that
// writes many in turn go on meanwhile. For that one thread.
class Closer {
 public:
  // The same place, where Close() of a small file only begins the closing. The closer must outlive
  // the file.
  Location Attend(Location file);

  // The files are durable once this returns.
  Status Wait() { return WaitUntil(0); }

 private:
  class Files;
  class Output;

  Status WaitUntil(size_t most_pending);

  std::deque<std::future<Status>> pending_;
};

}  // namespace ladle

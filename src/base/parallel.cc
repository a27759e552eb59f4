#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "base/confinement.h"

namespace ladle {
namespace {

constexpr size_t kMostThreads = 16;
// A thread may need a connection of its own, which a call or two would not repay.
constexpr size_t kLeastCallsPerThread = 2;

thread_local bool is_worker = false;

}  // namespace

Status InParallel(size_t count, const std::function<Status(size_t)>& work) {
  return ForEachIndex(count, /*waits=*/true, work);
}

Status ForEachIndex(size_t count, bool waits, const std::function<Status(size_t)>& work) {
  const size_t thread_count = std::min(count / kLeastCallsPerThread, kMostThreads);
  if (!waits || is_worker || thread_count < 2) {
    for (size_t i = 0; i < count; ++i) ARROW_RETURN_NOT_OK(work(i));
    return Status::OK();
  }
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  Status outcome;
  std::vector<std::jthread> threads;
  while (threads.size() < thread_count) {
    threads.emplace_back([&, reach = CurrentReach()] {
      const ReachScope scope(reach);
      is_worker = true;
      for (size_t i = next++; i < count; i = next++) {
        const Status status = work(i);
        if (status.ok()) continue;
        next = count;
        const std::scoped_lock lock(mutex);
        outcome &= status;
      }
    });
  }
  threads.clear();
  return outcome;
}

}  // namespace ladle

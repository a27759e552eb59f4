// Runs jobs as child processes, a few at a time, in the order in which they came.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "base/child_process.h"
#include "base/status.h"
#include "jobs/history.h"
#include "store/lock.h"

namespace ladle::server {

struct Order {
  JobKey job;
  std::string user;  // The caller, whose name decides what the run may reach.
  bool is_scheduled = false;
};

// Thread-safe; each caller passes its own thread's store. Runs are read and stopped through
// jobs/history.h, like those of the command line.
class Runner {
 public:
  struct Options {
    std::filesystem::path home;
    int most_running = 4;
  };

  static Result<std::unique_ptr<Runner>> Open(Options options);
  ~Runner();

  // Interrupts all runs, and waits for them to end. Later ones never begin.
  void Close();

  // Returns the run's id at once. Fails as AlreadyExists if the job has a run that is not over.
  Result<int64_t> Submit(Store& store, const Order& order);

  // Submits, and unless the run must queue, waits a while for it to connect and plan. A run that
  // failed at that is returned `is_over()` and with no `rows_read`.
  Result<PastRun> Start(Store& store, const Order& order);

 private:
  struct Waiting {
    int64_t run_id = 0;
    Order order;
  };

  explicit Runner(Options options) : options_(std::move(options)) {}

  void Work();
  Status Run(Store& store, const Waiting& waiting);
  Result<std::string> RunChild(Launch launch);

  const Options options_;
  std::string lock_name_;
  std::filesystem::path lock_file_;
  std::unique_ptr<Lock> alive_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Waiting> queue_;
  int running_ = 0;
  std::set<ChildProcess*> children_;
  bool is_closing_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace ladle::server

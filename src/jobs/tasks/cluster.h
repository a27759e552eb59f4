// What runs a job's splits on other hosts: something that starts tasks, and a link to each.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ladle {

// Carries whole messages of any bytes, secrets among them, between the coordinator and one attempt
// at a task. The two take turns, the task first, and one thread at a time uses each end.
class TaskLink {
 public:
  virtual ~TaskLink() = default;

  // Each waits for as long as it takes, but fails soon after `stop` is requested or the other end
  // has gone. After a failure the link is not used again.
  virtual Status Send(std::string_view message, const std::stop_token& stop) = 0;
  virtual Result<std::string> Receive(const std::stop_token& stop) = 0;
};

class Cluster {
 public:
  // Serves one attempt at `task`. The link is to be closed as soon as this returns.
  using Serve = std::function<void(int task, TaskLink& link)>;

  virtual ~Cluster() = default;

  // Starts the tasks 0 to `count` - 1. An attempt at one is a process that calls RunTask(), and
  // for each `serve` is called on a thread of its own. A task is tried again if that fails, and
  // may be tried twice at once.
  //
  // Returns once an attempt at each has succeeded, one has failed too often, or `stop` is
  // requested; and no call of `serve` is left. Those end by themselves once their link fails, the
  // task's work is done, or `stop` is requested. A failure is marked as transient if the job may
  // start over. Thread-safe, and called again for each table and each time that a job starts over.
  virtual Status RunTasks(int count, const Serve& serve, const std::stop_token& stop) = 0;
};

// All that a task's process does. It needs no home and no environment, and writes only nameless
// files in its working directory. If it fails, the task is to be tried again.
Status RunTask(TaskLink& link);

}  // namespace ladle

#pragma once

#include <chrono>
#include <future>
#include <stop_token>
#include <utility>

#include "jobs/tasks/cluster.h"

namespace ladle {

// Cluster::RunTasks() on a thread of its own. Destroying it stops the tasks.
class StartedTasks {
 public:
  StartedTasks(Cluster& cluster, int count, Cluster::Serve serve)
      : outcome_(std::async(std::launch::async, [this, &cluster, count, serve = std::move(serve)] {
          return cluster.RunTasks(count, serve, stop_.get_token());
        })) {}
  ~StartedTasks() { stop_.request_stop(); }

  bool EndsWithin(std::chrono::milliseconds time) const {
    return outcome_.wait_for(time) == std::future_status::ready;
  }

  // Stops it unless it has ended.
  Status End() {
    stop_.request_stop();
    return outcome_.get();
  }

  // For tasks that have been dismissed, so that the cluster does not take them to have failed.
  static constexpr std::chrono::seconds kTimeToLeave{2};

 private:
  std::stop_source stop_;
  std::shared_future<Status> outcome_;
};

}  // namespace ladle

// An end that cannot be divided among processes, such as a transaction, *lodges* in one task. The
// coordinator has a stand-in for it, whose calls are errands, and that task runs all the splits.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "base/interrupt.h"
#include "jobs/tasks/started_tasks.h"
#include "jobs/tasks/worker.h"

namespace ladle {

// That one task. If it is lost, so are its ends: calls fail as transient, and the job starts over.
// Any other attempt at it is kept waiting, and does nothing. For one thread.
class Lodger {
 public:
  Lodger(Cluster& cluster, Summary& summary, std::stop_token stop)
      : cluster_(cluster), summary_(summary), stop_(std::move(stop)) {}
  ~Lodger();

  // As Worker::Do(); the first call starts the task. A request to stop is passed on to the errand.
  // One that `commits` is then waited for however long it takes, since its outcome must be known.
  template <typename Work>
  Result<typename Work::Answer> Do(Work work, const Worker::Answering& answering = {},
                                   bool commits = false) {
    ARROW_RETURN_NOT_OK(Start());
    std::stop_source cut;
    std::jthread timer;
    const std::stop_callback give_up(commits ? std::stop_token() : stop_, [&] {
      timer = std::jthread([&cut](const std::stop_token& done) {
        if (Pause(kTimeToStop, done).ok()) cut.request_stop();
      });
    });
    const auto answer = [&](Question& question) {
      ARROW_RETURN_NOT_OK(CheckStop(stop_));
      return answering ? answering(question) : Status::OK();
    };
    return worker_->Do(std::move(work), answer, cut.get_token());
  }

  bool is_lost() const { return worker_ != nullptr && worker_->is_lost(); }

 private:
  static constexpr std::chrono::seconds kTimeToStop{10};

  Status Start();
  void Serve(TaskLink& link);

  Cluster& cluster_;
  Summary& summary_;
  std::stop_token stop_;
  std::stop_source released_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  Worker* worker_ = nullptr;
  Status refusal_;
  std::optional<StartedTasks> started_;
};

}  // namespace ladle

#include "jobs/tasks/lodger.h"

namespace ladle {

Lodger::~Lodger() {
  std::unique_lock lock(mutex_);
  const bool will_leave = worker_ != nullptr && !worker_->is_lost();
  lock.unlock();
  released_.request_stop();
  if (will_leave) started_->EndsWithin(StartedTasks::kTimeToLeave);
}

Status Lodger::Start() {
  if (!started_) started_.emplace(cluster_, 1, [this](int, TaskLink& link) { Serve(link); });
  std::unique_lock lock(mutex_);
  const auto has_come = [this] { return worker_ != nullptr || !refusal_.ok(); };
  while (!changed_.wait_for(lock, stop_, std::chrono::milliseconds(50), has_come)) {
    ARROW_RETURN_NOT_OK(CheckStop(stop_));
    if (started_->EndsWithin({})) return started_->End() & Error("the task ended before it began");
  }
  return worker_ != nullptr ? Status::OK() : refusal_;
}

void Lodger::Serve(TaskLink& link) {
  Worker worker(link, summary_);
  const Status greeted = worker.Greet(released_.get_token());
  if (worker.is_lost()) return;
  std::unique_lock lock(mutex_);
  refusal_ &= greeted;
  if (greeted.ok() && worker_ == nullptr) worker_ = &worker;
  changed_.notify_all();
  changed_.wait(lock, released_.get_token(), [] { return false; });
  lock.unlock();
  worker.Dismiss(greeted);
}

}  // namespace ladle

#include "jobs/tasks/spread.h"

#include <condition_variable>
#include <mutex>

#include "base/interrupt.h"
#include "engine/failures.h"
#include "jobs/tasks/started_tasks.h"
#include "jobs/tasks/worker.h"

namespace ladle {
namespace {

constexpr std::chrono::milliseconds kProgressInterval(200);

// Task N starts with piece N, and then takes those that no task has, one at a time. A piece stays
// with its task until it has a receipt, so the cluster's next attempt at the task goes on with it.
class Spreading {
 public:
  Spreading(const PlannedTransfer& plan, const SplitWork& model,
            std::span<const std::span<const Split>> pieces, int tasks, const Pace& pace,
            Summary& summary)
      : plan_(plan),
        model_(model),
        pieces_(pieces),
        pace_(pace),
        summary_(summary),
        is_exclusive_(plan.stage.staging == Stage::Staging::kMingled),
        tasks_(tasks),
        receipts_(pieces.size()),
        next_piece_(tasks),
        missing_(pieces.size()) {
    for (int i = 0; i < tasks; ++i) tasks_[i].piece = i;
  }

  Result<std::vector<Receipt>> RunOn(Cluster& cluster) {
    StartedTasks started(cluster, static_cast<int>(tasks_.size()),
                         [this](int task, TaskLink& link) { Serve(tasks_.at(task), link); });
    {
      const std::stop_callback forward(plan_.stop, [this] { End(CheckStop(plan_.stop)); });
      while (Pause(kProgressInterval, ended_.get_token()).ok() && !started.EndsWithin({}))
        plan_.on_rows(Rows());
    }
    ended_.request_stop();
    if (IsComplete()) started.EndsWithin(StartedTasks::kTimeToLeave);
    const Status ran = started.End();
    plan_.on_rows(Rows());
    ARROW_RETURN_NOT_OK(CheckStop(plan_.stop));
    if (missing_ == 0) return std::move(receipts_);
    ARROW_RETURN_NOT_OK(failure_);
    if (ran.ok()) return Error("the tasks ended with {} of the splits undone", missing_);
    if (latest_setback_.ok()) return ran;
    return ran.WithMessage(ran.message(), "; the last failure was: ", latest_setback_.message());
  }

 private:
  struct Task {
    std::optional<size_t> piece;  // Nothing once there is no more for it.
    // These three are about that piece.
    int attempts = 0;
    int at_work = 0;
    int64_t rows = 0;
    std::stop_source done;  // Cuts off its stragglers.
  };

  // One attempt at one piece.
  struct Turn {
    size_t piece = 0;
    int attempt = 0;
    bool may_have_committed = false;
  };

  void Serve(Task& task, TaskLink& link) {
    Worker worker(link, summary_);
    if (const Status greeted = worker.Greet(ended_.get_token()); !greeted.ok()) {
      if (!worker.is_lost()) End(greeted);
      return;
    }
    const std::stop_callback forward(ended_.get_token(), [&] { task.done.request_stop(); });
    Status verdict;
    while (verdict.ok()) {
      std::optional<Turn> turn = TakeTurn(task);
      if (!turn) break;
      verdict = Settle(task, *turn, Try(task, *turn, worker));
    }
    worker.Dismiss(verdict);
  }

  std::optional<Turn> TakeTurn(Task& task) {
    std::unique_lock lock(mutex_);
    // Two transactions with the same rows would wait for each other.
    changed_.wait(lock, ended_.get_token(), [&] { return !is_exclusive_ || task.at_work == 0; });
    if (!task.piece || ended_.stop_requested()) return std::nullopt;
    ++task.at_work;
    return Turn{*task.piece, model_.attempt + task.attempts++};
  }

  Result<Receipt> Try(Task& task, Turn& turn, Worker& worker) {
    SplitWork work = model_;
    work.attempt = turn.attempt;
    // The job's failure and not the task's: the snapshot is gone, say.
    if (const Status shared = work.Add(pieces_[turn.piece], plan_.source); !shared.ok()) {
      End(shared);
      return shared;
    }
    // The cluster does the retrying, and this numbers the attempts.
    work.splits.front().is_repeatable = false;
    const auto answering = [&](const Question& question) -> Status {
      ARROW_RETURN_NOT_OK(AnswerFor(plan_, pace_, question));
      const std::scoped_lock lock(mutex_);
      if (task.piece != turn.piece) return Status::Cancelled("another attempt has done the split");
      if (const auto* pulse = std::get_if<Pulse>(&question))
        task.rows = std::max(task.rows, pulse->rows);
      turn.may_have_committed |= std::holds_alternative<MayFinish>(question);
      return CheckStop(ended_.get_token());
    };
    ARROW_ASSIGN_OR_RAISE(std::vector<Receipt> receipts,
                          worker.Do(std::move(work), answering, task.done.get_token()));
    return std::move(receipts.at(0));
  }

  // Fails if the cluster is to try the task again.
  Status Settle(Task& task, const Turn& turn, Result<Receipt> receipt) {
    std::unique_lock lock(mutex_);
    if (task.piece != turn.piece) return Status::OK();
    task.rows = 0;
    if (!receipt.ok()) {
      const Status& failure = receipt.status();
      const bool may_pass = IsTransient(failure) || failure.IsCancelled();
      // Rows that may be in the target cannot be sent again, unless the whole job starts over.
      if (!may_pass || turn.may_have_committed || IsSnapshotGone(failure)) {
        EndLocked(may_pass ? Transient(failure) : failure);
        return Status::OK();
      }
      latest_setback_ = failure;
      --task.at_work;
      changed_.notify_all();
      return failure;
    }
    const Receipt& kept = receipts_[turn.piece] = *std::move(receipt);
    done_rows_ += kept.rows;
    task.attempts = task.at_work = 0;
    task.piece = next_piece_ < pieces_.size() ? std::optional(next_piece_++) : std::nullopt;
    if (!task.piece) task.done.request_stop();
    if (--missing_ == 0) ended_.request_stop();
    changed_.notify_all();
    lock.unlock();
    plan_.on_receipt(kept);
    return Status::OK();
  }

  void End(const Status& failure) {
    const std::scoped_lock lock(mutex_);
    EndLocked(failure);
  }

  void EndLocked(const Status& failure) {
    failure_ &= failure;
    ended_.request_stop();
  }

  bool IsComplete() {
    const std::scoped_lock lock(mutex_);
    return missing_ == 0;
  }

  int64_t Rows() {
    const std::scoped_lock lock(mutex_);
    int64_t rows = done_rows_;
    for (const Task& task : tasks_) rows += task.rows;
    return rows;
  }

  const PlannedTransfer& plan_;
  const SplitWork& model_;
  std::span<const std::span<const Split>> pieces_;
  const Pace& pace_;
  Summary& summary_;
  bool is_exclusive_;
  std::stop_source ended_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<Task> tasks_;
  std::vector<Receipt> receipts_;
  size_t next_piece_;
  size_t missing_;
  int64_t done_rows_ = 0;
  Status failure_;
  Status latest_setback_;
};

}  // namespace

Result<std::vector<Receipt>> Spread(const PlannedTransfer& plan, const SplitWork& model,
                                    std::span<const std::span<const Split>> pieces,
                                    Cluster& cluster, int most_tasks, const Pace& pace,
                                    Summary& summary) {
  // What no task could read is refused before any starts.
  ARROW_RETURN_NOT_OK(plan.source.Share(pieces.front().front()));
  const int tasks = std::min(most_tasks, static_cast<int>(pieces.size()));
  return Spreading(plan, model, pieces, tasks, pace, summary).RunOn(cluster);
}

}  // namespace ladle

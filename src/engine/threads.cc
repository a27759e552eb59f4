#include "engine/threads.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/interrupt.h"
#include "engine/failures.h"

namespace ladle {
namespace {

constexpr std::chrono::milliseconds kProgressInterval(200);
constexpr int kMostRedos = 3;
constexpr std::chrono::milliseconds kPausePerRedo(250);

// Runs splits in order on a few threads, and stops them all at the first failure.
class Workers {
 public:
  explicit Workers(const PlannedTransfer& plan) : plan_(plan), receipts_(plan.splits.size()) {}

  Result<std::vector<Receipt>> RunAll() {
    const std::stop_callback forward(plan_.stop, [this] { stop_.request_stop(); });
    running_ = plan_.most_at_once;
    std::vector<std::jthread> threads;
    threads.reserve(plan_.most_at_once);
    for (int i = 0; i < plan_.most_at_once; ++i) threads.emplace_back([this] { Work(); });
    while (!AllEndWithin(kProgressInterval)) plan_.on_rows(rows_);
    threads.clear();
    plan_.on_rows(rows_);
    ARROW_RETURN_NOT_OK(CheckStop(plan_.stop));
    ARROW_RETURN_NOT_OK(failure_);
    return std::move(receipts_);
  }

 private:
  bool AllEndWithin(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    return ended_.wait_for(lock, time, [this] { return running_ == 0; });
  }

  Result<Receipt> RunOnce(const Split& split, int redos) {
    SplitOptions options = plan_.each;
    options.attempt += redos;
    options.stop = stop_.get_token();
    int64_t own_rows = 0;
    options.on_rows = [&](int64_t rows) {
      own_rows += rows;
      rows_ += rows;
    };
    Result<Receipt> receipt = RunSplit(plan_.source, plan_.sink, split, plan_.stage, options);
    if (IsTransient(receipt.status())) rows_ -= own_rows;
    return receipt;
  }

  // What a check has found cannot be taken back.
  bool MayRedo(const Split& split, const Status& failure) const {
    return IsTransient(failure) && !IsSnapshotGone(failure) && split.is_repeatable &&
           plan_.stage.staging != Stage::Staging::kMingled && plan_.each.findings == nullptr;
  }

  Status RunNext(size_t index) try {
    const Split& split = plan_.splits[index];
    Result<Receipt> receipt = RunOnce(split, /*redos=*/0);
    Status first = receipt.status();
    for (int redos = 0; redos < kMostRedos && MayRedo(split, receipt.status()); ++redos) {
      ARROW_RETURN_NOT_OK(Pause(kPausePerRedo * redos, stop_.get_token()));
      receipt = RunOnce(split, redos + 1);
    }
    if (!first.ok() && IsTransient(receipt.status())) return first;
    ARROW_ASSIGN_OR_RAISE(receipts_[index], std::move(receipt));
    if (!first.ok()) {
      receipts_[index].notes.push_back(
          fmt::format("Split {} failed, and was done again from the same snapshot: {}", split.index,
                      first.message()));
    }
    plan_.on_receipt(receipts_[index]);
    return Status::OK();
  } catch (const std::bad_alloc&) {
    return Status::OutOfMemory("out of memory");
  } catch (const std::exception& error) {
    // Leaving the thread would end the process without undoing anything.
    return Status::UnknownError(error.what());
  }

  void Work() {
    Status status;
    for (size_t index = next_++; index < plan_.splits.size() && status.ok(); index = next_++) {
      status = RunNext(index);
    }
    {
      const std::scoped_lock lock(mutex_);
      // A writer may be stopped by another's failure before that one is reported.
      if (failure_.ok() || (failure_.IsCancelled() && !status.ok())) failure_ = status;
      --running_;
    }
    if (!status.ok()) stop_.request_stop();
    ended_.notify_one();
  }

  const PlannedTransfer& plan_;
  std::vector<Receipt> receipts_;
  std::stop_source stop_;
  std::atomic<size_t> next_ = 0;
  std::atomic<int64_t> rows_ = 0;
  std::mutex mutex_;
  std::condition_variable ended_;
  int running_ = 0;
  Status failure_;
};

}  // namespace

Result<std::vector<Receipt>> RunOnThreads(const PlannedTransfer& plan) {
  return Workers(plan).RunAll();
}

}  // namespace ladle

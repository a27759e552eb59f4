#include "engine/transfer.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/interrupt.h"

namespace ladle {
namespace {

constexpr std::chrono::milliseconds kProgressInterval(200);

// Runs splits in order on a few threads, and stops them all at the first failure.
class Workers {
 public:
  Workers(Source& source, Sink& sink, const Stage& stage, const std::vector<Split>& splits,
          Findings* findings)
      : source_(source),
        sink_(sink),
        stage_(stage),
        splits_(splits),
        findings_(findings),
        receipts_(splits.size()) {}

  // Calls `on_tick` with the rows so far, while it waits.
  Result<std::vector<Receipt>> RunAll(int thread_count, const std::stop_token& stop,
                                      const std::function<void(int64_t)>& on_tick) {
    const std::stop_callback forward(stop, [this] { stop_.request_stop(); });
    running_ = thread_count;
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    for (int i = 0; i < thread_count; ++i) threads.emplace_back([this] { Work(); });
    while (!AllEndWithin(kProgressInterval)) on_tick(rows_);
    threads.clear();
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    ARROW_RETURN_NOT_OK(failure_);
    return std::move(receipts_);
  }

  int64_t rows() const { return rows_; }

 private:
  bool AllEndWithin(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    return ended_.wait_for(lock, time, [this] { return running_ == 0; });
  }

  Status RunNext(size_t index) try {
    return RunSplit(
               source_, sink_, splits_[index], stage_, /*attempt=*/0, stop_.get_token(),
               [this](int64_t rows) { rows_ += rows; }, findings_)
        .Value(&receipts_[index]);
  } catch (const std::bad_alloc&) {
    return Status::OutOfMemory("out of memory");
  } catch (const std::exception& error) {
    // Leaving the thread would end the process without undoing anything.
    return Status::UnknownError(error.what());
  }

  void Work() {
    Status status;
    for (size_t index = next_++; index < splits_.size() && status.ok(); index = next_++) {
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

  Source& source_;
  Sink& sink_;
  const Stage& stage_;
  const std::vector<Split>& splits_;
  Findings* findings_;
  std::vector<Receipt> receipts_;
  std::stop_source stop_;
  std::atomic<size_t> next_ = 0;
  std::atomic<int64_t> rows_ = 0;
  std::mutex mutex_;
  std::condition_variable ended_;
  int running_ = 0;
  Status failure_;
};

// A transfer that is about to read its first row.
struct Plan {
  std::unique_ptr<Snapshot> snapshot;
  bool is_skipped = false;  // An incremental read found nothing, so the rest is not set.
  Stage stage;
  std::vector<Split> splits;
};

Result<Plan> MakePlan(Source& source, Sink& sink, Run& run, const TransferOptions& options) {
  Plan plan;
  PinRequest request = {.readers = options.splits, .stop = options.stop};
  ARROW_ASSIGN_OR_RAISE(request.sink_schema, sink.DeclaredSchema(options.stop));
  ARROW_ASSIGN_OR_RAISE(plan.snapshot, source.Pin(request));
  const std::optional<Increment> increment = plan.snapshot->increment();
  plan.is_skipped = increment && !increment->has_news;
  if (plan.is_skipped) return plan;
  ARROW_ASSIGN_OR_RAISE(plan.stage, sink.Prepare(plan.snapshot->schema(), run, options.stop));
  ARROW_ASSIGN_OR_RAISE(plan.splits, plan.snapshot->Divide(options.splits));
  return plan;
}

Result<std::vector<Receipt>> RunSplits(Workers& workers, const Plan& plan,
                                       const TransferOptions& options) {
  Progress progress;
  // Before any reader starts, as one may give up parts of the snapshot.
  if (options.on_progress) progress.estimated_rows = plan.snapshot->EstimateRows();
  const auto on_tick = [&](int64_t rows) {
    progress.rows = rows;
    if (options.on_progress) options.on_progress(progress);
  };
  const int threads = std::min(
      {options.splits, plan.snapshot->most_readers().value_or(options.splits),
       plan.stage.most_writers.value_or(options.splits), static_cast<int>(plan.splits.size())});
  return workers.RunAll(std::max(threads, 1), options.stop, on_tick);
}

}  // namespace

Status Located(Reader& reader, const Status& status) {
  const std::optional<int64_t> row = RowOf(status);
  return row ? At(reader.Locate(*row), status).WithDetail(nullptr) : status;
}

Result<Receipt> RunSplit(Source& source, Sink& sink, const Split& split, const Stage& stage,
                         int attempt, const std::stop_token& stop,
                         const std::function<void(int64_t)>& on_rows, Findings* findings) {
  ARROW_RETURN_NOT_OK(CheckStop(stop));
  std::optional<SplitCheck> check;
  if (findings != nullptr) check.emplace(*findings, split.index);
  ARROW_ASSIGN_OR_RAISE(auto reader, source.Read(split, stop));
  ARROW_ASSIGN_OR_RAISE(auto writer, sink.Open(stage, split.index, attempt, stop));
  int64_t rows = 0;
  while (true) {
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    const Result<Batch> next = reader->Next();
    ARROW_RETURN_NOT_OK(Located(*reader, next.status()));
    if (*next == nullptr) break;
    ARROW_RETURN_NOT_OK(Located(*reader, writer->Write(**next)));
    SplitCheck::EndBatch(*reader);
    rows += (*next)->num_rows();
    on_rows((*next)->num_rows());
  }
  reader.reset();
  check.reset();
  ARROW_ASSIGN_OR_RAISE(Receipt receipt, writer->Finish());
  if (receipt.rows != rows) {
    return Error("split {} read {} rows but staged {}; this is a fault in Ladle", split.index, rows,
                 receipt.rows);
  }
  receipt.split = split.index;
  return receipt;
}

Result<Transferred> Transfer(Source& source, Sink& sink, Run& run, const TransferOptions& options) {
  ARROW_ASSIGN_OR_RAISE(Plan plan, MakePlan(source, sink, run, options));
  Transferred transferred = {.schema = plan.snapshot->schema(),
                             .increment = plan.snapshot->increment()};
  options.on_begin();
  if (plan.is_skipped) return transferred;
  Workers workers(source, sink, plan.stage, plan.splits, /*findings=*/nullptr);
  ARROW_ASSIGN_OR_RAISE(const std::vector<Receipt> receipts, RunSplits(workers, plan, options));
  for (const Receipt& receipt : receipts) {
    transferred.rows += receipt.rows;
    transferred.bytes += receipt.bytes;
  }
  if (options.validate) ARROW_RETURN_NOT_OK(options.validate(*plan.snapshot, transferred.rows));
  plan.snapshot.reset();

  options.on_publish(transferred.rows);
  // First, since a database commits as it publishes.
  std::vector<Step> saving;
  if (options.save_watermark && transferred.increment && transferred.increment->watermark) {
    ARROW_ASSIGN_OR_RAISE(saving, options.save_watermark(*transferred.increment->watermark));
  }
  ARROW_ASSIGN_OR_RAISE(std::vector<Step> steps, sink.Publish(plan.stage, receipts, options.stop));
  steps.insert(steps.end(), saving.begin(), saving.end());
  ARROW_RETURN_NOT_OK(run.Commit(steps, options.stop));
  return transferred;
}

Result<Rehearsal> Rehearse(Source& source, Sink& sink, Run& run, const TransferOptions& options,
                           bool read_rows) {
  ARROW_ASSIGN_OR_RAISE(const Plan plan, MakePlan(source, sink, run, options));
  Rehearsal rehearsal = {.source = plan.snapshot->Name(),
                         .columns = plan.snapshot->schema(),
                         .estimated_rows = plan.snapshot->EstimateRows(),
                         .intention = plan.stage.intention,
                         .increment = plan.snapshot->increment()};
  if (plan.is_skipped) return rehearsal;
  if (rehearsal.intention.columns.empty()) rehearsal.intention.columns = plan.stage.schema;
  for (const Split& split : plan.splits) rehearsal.splits.push_back(plan.snapshot->Describe(split));
  if (!read_rows) {
    // A format looks at the columns when a file is opened.
    ARROW_RETURN_NOT_OK(sink.Open(plan.stage, /*split=*/0, /*attempt=*/0, options.stop));
    return rehearsal;
  }

  Findings findings;
  Workers workers(source, sink, plan.stage, plan.splits, &findings);
  rehearsal.stopped = RunSplits(workers, plan, options).status();
  if (rehearsal.stopped.IsCancelled() || IsTransient(rehearsal.stopped)) return rehearsal.stopped;
  rehearsal.rows = workers.rows();
  rehearsal.refused_rows = findings.rows();
  rehearsal.findings = findings.Sorted(rehearsal.columns);
  return rehearsal;
}

}  // namespace ladle

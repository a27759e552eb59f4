#include "engine/transfer.h"

#include <algorithm>
#include <iterator>

#include "base/interrupt.h"
#include "engine/checksums.h"
#include "engine/resumption.h"
#include "engine/sieve.h"
#include "engine/threads.h"
#include "values/limits.h"

namespace ladle {
namespace {

// A transfer that is about to read its first row.
struct Plan {
  std::unique_ptr<Snapshot> snapshot;
  bool is_skipped = false;  // An incremental read found nothing, so the rest is not set.
  Stage stage;
  Resumption::Work work;
};

Result<Plan> MakePlan(Source& source, Sink& sink, Run& run, const TransferOptions& options) {
  Plan plan;
  PinRequest request = {.readers = options.splits, .stop = options.stop};
  request.for_tasks = options.for_tasks;
  if (options.resumption != nullptr) options.resumption->Adjust(request);
  ARROW_ASSIGN_OR_RAISE(request.sink_schema, sink.DeclaredSchema(options.stop));
  ARROW_ASSIGN_OR_RAISE(plan.snapshot, source.Pin(request));
  const std::optional<Increment> increment = plan.snapshot->increment();
  plan.is_skipped = increment && !increment->has_news;
  if (plan.is_skipped) return plan;
  ARROW_RETURN_NOT_OK(CheckShape(plan.snapshot->schema()));
  ARROW_ASSIGN_OR_RAISE(plan.stage, sink.Prepare(plan.snapshot->schema(), run, options.stop));
  plan.stage.max_bad_rows = options.max_bad_rows;
  plan.stage.source_columns = plan.snapshot->schema();
  ARROW_RETURN_NOT_OK(
      options.resumption == nullptr
          ? plan.snapshot->Divide(options.splits).Value(&plan.work.splits)
          : options.resumption->Divide(*plan.snapshot, sink, plan.stage, options.splits)
                .Value(&plan.work));
  return plan;
}

// Leaves the latest count of rows in `progress`.
Result<std::vector<Receipt>> RunPlan(Source& source, Sink& sink, const Plan& plan,
                                     const TransferOptions& options, Findings* findings,
                                     Progress& progress) {
  // Before any reader starts, as one may give up parts of the snapshot.
  if (options.on_progress) progress.estimated_rows = plan.snapshot->EstimateRows();
  int64_t earlier_rows = 0;
  for (const Receipt& receipt : plan.work.done) earlier_rows += receipt.rows;
  const auto on_rows = [&](int64_t rows) {
    progress.rows = earlier_rows + rows;
    if (options.on_progress) options.on_progress(progress);
  };
  const int at_once =
      std::min({options.splits, plan.snapshot->most_readers().value_or(options.splits),
                plan.stage.most_writers.value_or(options.splits),
                static_cast<int>(plan.work.splits.size())});
  const PlannedTransfer planned = {
      .source = source,
      .sink = sink,
      .snapshot = *plan.snapshot,
      .stage = plan.stage,
      .splits = plan.work.splits,
      .most_at_once = std::max(at_once, 1),
      .each = {.attempt = plan.work.first_attempt,
               .findings = findings,
               .summary = options.summary,
               .on_bad_rows = LimitBadRows(options.max_bad_rows),
               .summed = options.takes_checksums ? &plan.snapshot->schema() : nullptr},
      .stop = options.stop,
      .on_rows = on_rows,
      .on_receipt = [&](const Receipt& receipt) {
        if (options.resumption != nullptr) options.resumption->Keep(receipt);
      }};
  for (const Receipt& receipt : plan.work.done) {
    ARROW_RETURN_NOT_OK(planned.each.on_bad_rows(
        receipt.split, std::ranges::count(receipt.bad_rows, '\n'), receipt.bad_rows.size()));
  }
  if (planned.splits.empty()) return std::vector<Receipt>();
  return options.run_splits && findings == nullptr ? options.run_splits(planned)
                                                   : RunOnThreads(planned);
}

void AddToSummary(const Receipt& receipt, Summary& summary) {
  for (const std::string& note : receipt.notes) summary.Note(note);
  for (const auto& [what, count] : receipt.counts) summary.Count(what, count);
}

}  // namespace

Status Located(Reader& reader, const Status& status) {
  const std::optional<int64_t> row = RowOf(status);
  return row ? At(reader.Locate(*row), status).WithDetail(nullptr) : status;
}

Result<Receipt> RunSplit(Source& source, Sink& sink, const Split& split, const Stage& stage,
                         const SplitOptions& options) {
  const std::stop_token& stop = options.stop;
  ARROW_RETURN_NOT_OK(CheckStop(stop));
  // A check tells what it has counted even if it is stopped.
  Summary::Diversion said(options.findings == nullptr ? options.summary : nullptr);
  std::optional<SplitCheck> check;
  if (options.findings != nullptr) check.emplace(*options.findings, split.index);
  std::optional<Checksummer> checksummer;
  if (options.summed != nullptr) {
    ARROW_ASSIGN_OR_RAISE(checksummer, Checksummer::Make(*options.summed));
  }
  std::optional<Sieve> sieve;
  if (stage.max_bad_rows > 0 && !check) {
    ARROW_ASSIGN_OR_RAISE(auto trial, sink.Open(stage, split.index, kTrial, stop));
    sieve.emplace(std::move(trial), stage, split.index, options);
  }
  ARROW_ASSIGN_OR_RAISE(auto reader, source.Read(split, stop));
  if (Sieve::Claim() != nullptr) {
    ARROW_ASSIGN_OR_RAISE(reader, sieve->Sift(std::move(reader), stage.source_columns));
  }
  ARROW_ASSIGN_OR_RAISE(auto writer, sink.Open(stage, split.index, options.attempt, stop));
  int64_t rows = 0;
  while (true) {
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    const Result<Batch> next = reader->Next();
    ARROW_RETURN_NOT_OK(Located(*reader, next.status()));
    if (*next == nullptr) break;
    ARROW_RETURN_NOT_OK(Located(*reader, writer->Write(**next)));
    SplitCheck::EndBatch(*reader);
    if (checksummer) checksummer->Add(**next);
    rows += (*next)->num_rows();
    options.on_rows((*next)->num_rows());
  }
  reader.reset();
  check.reset();
  ARROW_ASSIGN_OR_RAISE(Receipt receipt, writer->Finish());
  if (receipt.rows != rows) {
    return Error("split {} read {} rows but staged {}; this is a fault in Ladle", split.index, rows,
                 receipt.rows);
  }
  writer.reset();
  receipt.split = split.index;
  if (sieve) receipt.bad_rows = sieve->TakeLines();
  if (checksummer) receipt.checksums = checksummer->sums();
  receipt.notes = std::move(said.notes);
  receipt.counts = std::move(said.counts);
  return receipt;
}

Result<Transferred> Transfer(Source& source, Sink& sink, Run& run, const TransferOptions& options) {
  ARROW_ASSIGN_OR_RAISE(Plan plan, MakePlan(source, sink, run, options));
  Transferred transferred = {.schema = plan.snapshot->schema(),
                             .increment = plan.snapshot->increment()};
  options.on_begin();
  if (plan.is_skipped) return transferred;
  Progress progress;
  ARROW_ASSIGN_OR_RAISE(std::vector<Receipt> receipts,
                        RunPlan(source, sink, plan, options, /*findings=*/nullptr, progress));
  std::ranges::move(plan.work.done, std::back_inserter(receipts));
  std::ranges::sort(receipts, {}, &Receipt::split);
  if (options.takes_checksums) transferred.checksums.resize(transferred.schema.size() + 1);
  for (const Receipt& receipt : receipts) {
    AddChecksums(transferred.checksums, receipt.checksums);
    transferred.rows += receipt.rows;
    transferred.bytes += receipt.bytes;
    if (options.summary != nullptr) AddToSummary(receipt, *options.summary);
  }
  ARROW_ASSIGN_OR_RAISE(transferred.bad_rows, CountBadRows(receipts, options.max_bad_rows));
  if (options.validate)
    ARROW_RETURN_NOT_OK(options.validate(*plan.snapshot, transferred.rows + transferred.bad_rows));
  plan.snapshot.reset();
  if (transferred.bad_rows > 0) {
    ARROW_ASSIGN_OR_RAISE(transferred.bad_rows_file,
                          options.keep_bad_rows(transferred.schema, receipts));
  }

  options.on_publish(transferred.rows);
  // First, since a database commits as it publishes.
  std::vector<Step> saving;
  if (options.save_watermark && transferred.increment && transferred.increment->watermark) {
    ARROW_ASSIGN_OR_RAISE(saving, options.save_watermark(*transferred.increment->watermark));
  }
  if (options.resumption != nullptr) {
    ARROW_ASSIGN_OR_RAISE(const std::vector<Step> last, options.resumption->BeginPublishing());
    saving.insert(saving.end(), last.begin(), last.end());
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
  for (const Split& split : plan.work.splits)
    rehearsal.splits.push_back(plan.snapshot->Describe(split));
  if (!read_rows) {
    // A format looks at the columns when a file is opened.
    ARROW_RETURN_NOT_OK(sink.Open(plan.stage, /*split=*/0, /*attempt=*/0, options.stop));
    return rehearsal;
  }

  Findings findings;
  Progress progress;
  rehearsal.stopped = RunPlan(source, sink, plan, options, &findings, progress).status();
  if (rehearsal.stopped.IsCancelled() || IsTransient(rehearsal.stopped)) return rehearsal.stopped;
  rehearsal.rows = progress.rows;
  rehearsal.refused_rows = findings.rows();
  rehearsal.max_bad_rows = options.max_bad_rows;
  rehearsal.findings = findings.Sorted(rehearsal.columns);
  return rehearsal;
}

}  // namespace ladle

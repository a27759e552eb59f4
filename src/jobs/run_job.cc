#include "jobs/run_job.h"

#include <algorithm>

#include "base/archive.h"
#include "engine/drift.h"
#include "jobs/bad_rows_file.h"
#include "jobs/ends.h"
#include "jobs/mended_input.h"
#include "jobs/metering.h"
#include "jobs/resume/keeper.h"
#include "jobs/spark/spark.h"
#include "jobs/tasks/tasks.h"

namespace ladle {
namespace {

Status CompareCounts(Snapshot& snapshot, int64_t rows, const Attempt& attempt) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<int64_t> counted,
                        At("--validate", snapshot.CountRows()));
  if (!counted) return Error("only the rows of a table can be counted; drop --validate");
  return Validate(attempt.spec.validation, counted == rows,
                  fmt::format("{} has {} rows, and {} were read", snapshot.Name(), *counted, rows),
                  *attempt.rules.summary);
}

OldRows NoOldRows(const JobSpec& spec) {
  const SqoopText* text = nullptr;
  if (const auto* table = std::get_if<HiveOutput>(&spec.to)) text = &table->text;
  if (const auto* files = std::get_if<DirectoryOutput>(&spec.to))
    text = std::get_if<SqoopText>(&files->format);
  if (text == nullptr) return {};
  return {.merge = {.key_break_replacement = text->hive_delimiter_replacement}};
}

Status CheckWhole(const Attempt& attempt, Rehearsal& rehearsal) {
  if (!attempt.check_whole || !rehearsal.rows || !rehearsal.stopped.ok()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const std::optional<Finding> finding, attempt.check_whole());
  if (!finding) return Status::OK();
  rehearsal.refused_rows += finding->count;
  rehearsal.max_bad_rows = 0;  // Such rows are found too late to be set aside.
  rehearsal.findings.insert(rehearsal.findings.begin(), *finding);
  return Status::OK();
}

Status Carry(Attempt& attempt, const JobControl& control, std::optional<Metering>& metering,
             Run& run, Keeper& keeper) {
  const JobSpec& spec = attempt.spec;
  ARROW_ASSIGN_OR_RAISE(std::optional<Transferred> done, keeper.Begin());
  if (done) {
    attempt.result.transferred = *std::move(done);
    return Status::OK();
  }
  Pace pace;
  if (const std::optional<Rate>& rate = spec.running.max_rate)
    pace =
        PaceOf(control.throttle ? control.throttle : std::make_shared<Throttle>(rate->per_second));
  std::optional<Tasks> tasks;
  if (control.cluster != nullptr) ARROW_RETURN_NOT_OK(CheckForTasks(attempt));
  if (control.cluster != nullptr && !run.is_rehearsal())
    attempt.tasks = &tasks.emplace(*control.cluster, attempt, pace);
  const auto open = [&](const auto& end) { return Open(end, attempt); };
  ARROW_ASSIGN_OR_RAISE(const std::unique_ptr<Sink> sink, std::visit(open, spec.to));
  const bool mends =
      spec.running.mended_rows_file && !std::holds_alternative<MergeInput>(spec.from);
  ARROW_ASSIGN_OR_RAISE(std::unique_ptr<Source> source,
                        mends ? OpenMendedRows(attempt) : std::visit(open, spec.from));
  if (pace) source = Throttled(std::move(source), spec.running.max_rate->unit, pace);
  if (!spec.merge_key.empty()) {
    source = MergeOnto(std::move(attempt.old_rows).value_or(NoOldRows(spec)), std::move(source),
                       spec.merge_key, attempt);
  }
  const bool loads = std::holds_alternative<DatabaseOutput>(spec.to);
  const int splits = loads ? std::min(spec.splits, kMostLoadThreads) : spec.splits;
  TransferOptions options = {.splits = splits,
                             .on_progress = control.on_progress,
                             .stop = control.stop,
                             .save_watermark = control.save_watermark,
                             .summary = attempt.rules.summary.get(),
                             .takes_checksums = spec.running.takes_checksums};
  options.for_tasks = tasks.has_value();
  if (tasks) options.run_splits = std::bind_front(&Tasks::RunSplits, &*tasks);
  options.resumption = &keeper;
  if (spec.validation != Validation::kNone) {
    options.validate = [&](Snapshot& snapshot, int64_t rows) {
      return CompareCounts(snapshot, rows, attempt);
    };
  }
  BadRowsFile bad_rows(attempt);
  ARROW_RETURN_NOT_OK(bad_rows.Serve(options));
  if (!run.is_rehearsal()) {
    if (metering) metering->Follow(options);
    const Status moved = bad_rows.Conclude(Transfer(*source, *sink, run, options))
                             .Value(&attempt.result.transferred);
    if (!moved.ok()) return WithGainedAhead(moved, *attempt.rules.summary);
    attempt.result.transferred.bytes += attempt.bytes_beside_receipts;
  } else {
    ARROW_ASSIGN_OR_RAISE(attempt.result.rehearsal, Rehearse(*source, *sink, run, options,
                                                             spec.mode == JobSpec::Mode::kCheck));
    ARROW_RETURN_NOT_OK(CheckWhole(attempt, *attempt.result.rehearsal));
  }
  return Status::OK();
}

struct Outcome {
  Result<JobResult> result;
  std::string kept = {};  // As Keeper::End() and has_advanced() say.
  bool has_advanced = false;
};

Outcome Make(Attempt attempt, const JobControl& control, std::optional<Metering>& metering) {
  attempt.stop = control.stop;
  attempt.saves_watermark = control.save_watermark != nullptr;
  const bool real = attempt.spec.mode == JobSpec::Mode::kRun;
  Run run(attempt.workspace.journal, real ? Run::Mode::kReal : Run::Mode::kRehearsal);
  Keeper keeper(attempt, control, run);
  attempt.before_commit = [&keeper] { return keeper.BeforeCommit(); };
  const Status status = Carry(attempt, control, metering, run, keeper);
  std::string kept = keeper.End(status);
  if (!status.ok()) return {status, std::move(kept), keeper.has_advanced()};
  attempt.result.summary = attempt.rules.summary->TakeLines();
  return {std::move(attempt.result)};
}

Result<JobResult> TryAndRetry(const JobSpec& spec, Workspace& workspace, const JobControl& control,
                              std::optional<Metering>& metering) {
  Rules rules = {.allowed = workspace.settings.AllowedFor(spec.TableName())};
  rules.allowed.Add(spec.allowed);
  rules.sets_rows_aside = spec.running.max_bad_rows > 0;
  if (spec.zone) {
    ARROW_ASSIGN_OR_RAISE(rules.zone, TimeZone::Named(*spec.zone));
  }
  // Rows of a partial load stay, and would be loaded again.
  const bool may_be_partial = (std::holds_alternative<DatabaseOutput>(spec.to) ||
                               std::holds_alternative<DatabaseTarget>(spec.to)) &&
                              rules.allowed.Has(Loss::kPartialLoad);
  if (spec.running.resume && may_be_partial) {
    return Error(
        "--resume would load again the rows that a partial load has left; leave out either it or "
        "--allow {}",
        NameOf(Loss::kPartialLoad));
  }
  if (workspace.meter && may_be_partial) workspace.meter->may_have_published = true;
  ARROW_ASSIGN_OR_RAISE(const std::chrono::seconds patience, StartOver::Patience());
  StartOver start_over(patience);
  while (true) {
    auto [result, kept, has_advanced] = Make({.spec = spec,
                                              .workspace = workspace,
                                              .rules = rules,
                                              .pinned = control.pinned,
                                              .start_over = may_be_partial ? nullptr : &start_over},
                                             control, metering);
    if (result.ok() || may_be_partial) return std::move(result);
    const Status failure = start_over.After(result.status(), has_advanced, control.stop);
    if (!failure.ok())
      return kept.empty() ? failure : failure.WithMessage(failure.message(), "; ", kept);
    rules.summary = std::make_shared<Summary>();
    if (const auto note = start_over.Note()) rules.summary->Note(*note);
  }
}

// Those who run several jobs bring a cluster, so that it starts once.
Result<JobResult> RunOnCluster(const JobSpec& spec, Workspace& workspace, JobControl control,
                               std::optional<Metering>& metering) {
  std::unique_ptr<Cluster> own;
  if (control.cluster == nullptr) {
    ARROW_ASSIGN_OR_RAISE(
        own, spark::ChooseCluster(spec.running.spark_master, workspace.settings, control.stop));
    control.cluster = own.get();
  }
  Result<JobResult> result = TryAndRetry(spec, workspace, control, metering);
  // A master in the settings is for those jobs that can use one.
  const Status obstacle = result.status();
  if (!StaysHere(obstacle) && (!IsUnshareable(obstacle) || spec.running.spark_master))
    return result;
  control.cluster = nullptr;
  ARROW_ASSIGN_OR_RAISE(JobResult here, TryAndRetry(spec, workspace, control, metering));
  const std::string& reason = obstacle.message();
  here.summary.push_back(fmt::format("The job ran here and not on Spark, as {}.",
                                     reason.substr(0, reason.rfind("; "))));
  return here;
}

}  // namespace

int64_t JobResult::RowsRead(const JobSpec& spec) const {
  return spec.merge_key.empty() ? transferred.rows : new_rows.value_or(transferred.rows);
}

Result<JobResult> RunJob(const JobSpec& spec, Workspace& workspace, const JobControl& control) {
  std::optional<Metering> metering;
  if (workspace.meter) metering.emplace(*workspace.meter);
  Result<JobResult> result = RunOnCluster(
      spec.running.mended_rows_file ? ForMendedRows(spec) : spec, workspace, control, metering);
  if (metering) metering->Finish(spec, result);
  return result;
}

}  // namespace ladle

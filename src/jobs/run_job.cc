#include "jobs/run_job.h"

#include <algorithm>

#include "base/archive.h"
#include "engine/drift.h"
#include "files/sqoop2/parquet.h"
#include "hive/catalog/access.h"
#include "hive/remote/server_url.h"
#include "jobs/bad_rows_file.h"
#include "jobs/ends.h"
#include "jobs/mended_input.h"
#include "jobs/metering.h"
#include "jobs/spark/spark.h"
#include "jobs/tasks/tasks.h"

namespace ladle {
namespace {

constexpr int kMostAttempts = 3;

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

Result<JobResult> Make(Attempt attempt, const JobControl& control,
                       std::optional<Metering>& metering) {
  const JobSpec& spec = attempt.spec;
  attempt.stop = control.stop;
  attempt.saves_watermark = control.save_watermark != nullptr;
  const bool real = spec.mode == JobSpec::Mode::kRun;
  Run run(attempt.workspace.journal, real ? Run::Mode::kReal : Run::Mode::kRehearsal);
  Pace pace;
  if (const std::optional<Rate>& rate = spec.running.max_rate)
    pace =
        PaceOf(control.throttle ? control.throttle : std::make_shared<Throttle>(rate->per_second));
  std::optional<Tasks> tasks;
  if (control.cluster != nullptr) ARROW_RETURN_NOT_OK(CheckForTasks(attempt));
  if (control.cluster != nullptr && real)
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
  if (spec.validation != Validation::kNone) {
    options.validate = [&](Snapshot& snapshot, int64_t rows) {
      return CompareCounts(snapshot, rows, attempt);
    };
  }
  BadRowsFile bad_rows(attempt);
  ARROW_RETURN_NOT_OK(bad_rows.Serve(options));
  if (real) {
    if (metering) metering->Follow(options);
    const Status moved = bad_rows.Conclude(Transfer(*source, *sink, run, options))
                             .Value(&attempt.result.transferred);
    if (!moved.ok()) return WithGainedAhead(moved, *attempt.rules.summary);
  } else {
    ARROW_ASSIGN_OR_RAISE(attempt.result.rehearsal, Rehearse(*source, *sink, run, options,
                                                             spec.mode == JobSpec::Mode::kCheck));
    ARROW_RETURN_NOT_OK(CheckWhole(attempt, *attempt.result.rehearsal));
  }
  attempt.result.summary = attempt.rules.summary->TakeLines();
  return std::move(attempt.result);
}

Result<JobResult> TryAndRetry(const JobSpec& spec, Workspace& workspace, const JobControl& control,
                              std::optional<Metering>& metering) {
  if (spec.running.resume) return Error("--resume is not built yet");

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
  const int attempts = may_be_partial ? 1 : kMostAttempts;
  bool guesses_early = std::holds_alternative<DatabaseTarget>(spec.to) && !may_be_partial &&
                       spec.mode == JobSpec::Mode::kRun;
  bool needs_exact_times = false;
  if (workspace.meter && may_be_partial) workspace.meter->may_have_published = true;
  const auto make = [&](bool through_server) {
    return Make({.spec = spec,
                 .workspace = workspace,
                 .rules = rules,
                 .pinned = control.pinned,
                 .through_server = through_server,
                 .needs_exact_times = needs_exact_times,
                 .guesses_early = guesses_early},
                control, metering);
  };
  const auto* table = std::get_if<HiveOutput>(&spec.to);
  const bool may_use_server =
      table != nullptr && (table->server || hive::DefaultServerUrl(workspace.settings));
  for (int attempt = 1;; ++attempt) {
    Result<JobResult> result = make(/*through_server=*/false);
    if ((dataset::IsWrongGuess(result.status()) && std::exchange(guesses_early, false)) ||
        (sqoop2_files::NeedsExactTimes(result.status()) &&
         !std::exchange(needs_exact_times, true))) {
      rules.summary = std::make_shared<Summary>();
      result = make(/*through_server=*/false);
    }
    if (may_use_server && hive::NeedsServer(result.status())) {
      rules.summary = std::make_shared<Summary>();
      result = make(/*through_server=*/true);
    }
    if (!IsTransient(result.status()) || attempt == attempts || control.stop.stop_requested())
      return result;
    rules.summary = std::make_shared<Summary>();
    rules.summary->Note(fmt::format("Attempt {} failed, and the job started over: {}", attempt,
                                    result.status().message()));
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

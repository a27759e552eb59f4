#include "server/submissions.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "jobs/history.h"
#include "sqoop2/wording.h"

namespace ladle::server {
namespace {

using sqoop2::ErrorCode;
using sqoop2::Failure;
using sqoop2::RunState;
using sqoop2::Submission;

constexpr std::chrono::seconds kLongestWaitToStop{5};

RunState StateOf(const PastRun& run) {
  if (!run.is_over()) return run.rows_read ? RunState::kRunning : RunState::kBooting;
  if (run.outcome == "succeeded") return RunState::kSucceeded;
  return run.outcome == "failed" && !run.rows_read ? RunState::kFailureOnSubmit : RunState::kFailed;
}

Submission SubmissionOf(const PastRun& run, const std::string& job) {
  Submission submission = {.job = job,
                           .state = StateOf(run),
                           .creation_user = run.started_by,
                           .creation_date = run.started_at_millis,
                           .update_user = run.started_by,
                           .update_date = run.is_over()
                                              ? run.ended_at_millis.value_or(run.started_at_millis)
                                              : MillisNow(),
                           .external_id = fmt::format("ladle_run_{}", run.id)};
  if (submission.state == RunState::kRunning) submission.progress = run.Fraction().value_or(-1);
  if (sqoop2::IsFailure(submission.state)) {
    submission.error_summary = submission.error_details = run.Cause();
  } else if (submission.state != RunState::kBooting) {
    // Sqoop's shell says "Job executed successfully" only after counters.
    const int64_t written = run.rows.value_or(0);
    submission.counters = {
        {sqoop2::kSqoopCounters,
         {{"ROWS_READ", run.rows_read.value_or(written)}, {"ROWS_WRITTEN", written}}}};
  }
  return submission;
}

// A run records a failure that has a code as Sqoop prints it.
Status FailureOf(std::string_view cause) {
  for (int number = 0; number <= static_cast<int>(ErrorCode::kNotAuthorized); ++number) {
    const auto code = static_cast<ErrorCode>(number);
    const std::string heading = sqoop2::ExceptionOf(Failure(code, "")).ToString() + " - ";
    if (cause.starts_with(heading)) return Failure(code, std::string(cause.substr(heading.size())));
  }
  return sqoop2::FailureOfRun(std::string(cause));
}

Result<JobKey> KeyOf(Store& store, const std::string& job) {
  ARROW_ASSIGN_OR_RAISE(const auto key, JobKey::Find(store, JobKey::Kind::kSqoop2, job));
  if (key) return *key;
  return Failure(ErrorCode::kNoSuchEntity,
                 fmt::format("Job: {} doesn't exist; show job lists those that do", job));
}

}  // namespace

Result<Submission> StartSubmission(Store& store, Runner& runner, const sqoop2::Job& job,
                                   const std::string& caller) {
  const Result<PastRun> run =
      runner.Start(store, {.job = {JobKey::Kind::kSqoop2, job.id}, .user = caller});
  if (run.status().IsAlreadyExists()) {
    return Failure(ErrorCode::kAlreadyRunning,
                   fmt::format("Job with name {}; wait for its run to end, or stop it", job.name));
  }
  ARROW_RETURN_NOT_OK(run);
  if (StateOf(*run) == RunState::kFailureOnSubmit) return FailureOf(run->Cause());
  return SubmissionOf(*run, job.name);
}

Result<Submission> StopSubmission(Store& store, const std::string& job) {
  ARROW_ASSIGN_OR_RAISE(const JobKey key, KeyOf(store, job));
  ARROW_ASSIGN_OR_RAISE(std::optional<PastRun> run, CurrentRun(store, key));
  if (!run || run->is_over()) {
    return Failure(ErrorCode::kNotRunning,
                   fmt::format("Job with name {} is not running hence cannot stop", job));
  }
  const int64_t id = run->id;
  ARROW_RETURN_NOT_OK(RequestStop(store, id));
  const auto patience = std::chrono::steady_clock::now() + kLongestWaitToStop;
  while (run && !run->is_over() && std::chrono::steady_clock::now() < patience) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    ARROW_ASSIGN_OR_RAISE(run, FindRun(store, id));
  }
  return run ? SubmissionOf(*run, job) : Submission{.job = job};
}

Result<Submission> LatestSubmission(Store& store, const std::string& job) {
  ARROW_ASSIGN_OR_RAISE(const JobKey key, KeyOf(store, job));
  ARROW_ASSIGN_OR_RAISE(const auto run, CurrentRun(store, key));
  if (run) return SubmissionOf(*run, job);
  const int64_t now = MillisNow();
  return Submission{.job = job, .creation_date = now, .update_date = now};
}

Result<std::vector<Submission>> ListSubmissions(Store& store,
                                                const std::optional<std::string>& job) {
  RunFilter filter = {.job_kind = JobKey::Kind::kSqoop2, .limit = kMostSubmissionsListed};
  if (job) {
    ARROW_ASSIGN_OR_RAISE(filter.job_key, KeyOf(store, *job));
  }
  ARROW_ASSIGN_OR_RAISE(const std::vector<PastRun> runs, ReadRuns(store, filter));
  std::map<int64_t, std::string> names;  // A job may have been renamed since.
  std::vector<Submission> submissions;
  for (const PastRun& run : runs) {
    if (!run.label.job_key) continue;
    const auto [name, is_new] = names.try_emplace(run.label.job_key->id);
    if (is_new) name->second = run.label.job_key->Name(store).ValueOr(run.label.job);
    submissions.push_back(SubmissionOf(run, name->second));
  }
  std::ranges::stable_sort(submissions, std::greater(), &Submission::update_date);
  return submissions;
}

}  // namespace ladle::server

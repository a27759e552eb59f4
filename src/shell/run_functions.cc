// Starting, stopping and watching the runs of jobs.
#include <algorithm>
#include <chrono>
#include <string>

#include "base/interrupt.h"
#include "jobs/secrets.h"
#include "shell/display.h"
#include "shell/session.h"

namespace ladle::shell {
namespace {

using namespace sqoop2;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

void SayStatus(const Session& session, const Submission& run) {
  const bool has_ended = IsFailure(run.state) || run.state == RunState::kSucceeded;
  Say(Header(run, WithoutPasswords(session.client.address.Url()), session.verbose));
  Say(has_ended ? Footer(run, session.verbose) : ProgressLine(run));
}

// Of a run that was just started or stopped.
void SayOutcome(const Session& session, const Submission& run) {
  Say(IsFailure(run.state)
          ? Footer(run, session.verbose)
          : Header(run, WithoutPasswords(session.client.address.Url()), session.verbose) +
                ProgressLine(run));
}

// A schedule may have started the job again since the last look.
Result<Submission> LookAgain(const Client& client, const Submission& run) {
  ARROW_ASSIGN_OR_RAISE(Submission latest, client.AskOfJob(run.job, "status"));
  if (latest.external_id == run.external_id) return latest;
  ARROW_ASSIGN_OR_RAISE(const auto all, client.GetSubmissions(run.job));
  const auto same = std::ranges::find(all, run.external_id, &Submission::external_id);
  return same != all.end() ? *same : latest;
}

// Prints once for each poll-timeout, but looks more often, so that a short job ends soon.
Status Await(const Session& session, Submission& run) {
  auto said = Clock::now();
  for (auto pause = 20ms; true; pause = std::min(pause * 3 / 2, 1000ms)) {
    ARROW_RETURN_NOT_OK(Pause(std::min(pause, session.poll_timeout), InterruptScope().token()));
    ARROW_ASSIGN_OR_RAISE(run, LookAgain(session.client, run));
    if (!IsRunning(run.state)) return Status::OK();
    if (Clock::now() - said < session.poll_timeout) continue;
    said = Clock::now();
    Say(ProgressLine(run));
  }
}

Status StartJob(Session& session, const Given& given) {
  ARROW_ASSIGN_OR_RAISE(Submission run, session.client.AskOfJob(given["name"], "start"));
  const bool waits = given.Has("synchronous");
  if (!waits || IsRunning(run.state)) SayOutcome(session, run);
  if (waits && IsRunning(run.state)) {
    const Status waited = Await(session, run);
    if (waited.IsCancelled()) {
      return waited.WithMessage("\nThe job goes on. To end it: stop job -n ", Quoted(run.job));
    }
    ARROW_RETURN_NOT_OK(waited);
  }
  if (waits) Say(Footer(run, session.verbose));
  return IsRunning(run.state) || run.state == RunState::kSucceeded ? Status::OK() : Error("");
}

Status StopJob(Session& session, const Given& given) {
  ARROW_ASSIGN_OR_RAISE(const Submission run, session.client.AskOfJob(given["name"], "stop"));
  SayOutcome(session, run);
  return Status::OK();
}

Status StatusOfJob(Session& session, const Given& given) {
  ARROW_ASSIGN_OR_RAISE(const Submission run, session.client.AskOfJob(given["name"], "status"));
  SayStatus(session, run);
  return Status::OK();
}

Status ShowSubmission(Session& session, const Given& given) {
  ARROW_ASSIGN_OR_RAISE(const auto runs, session.client.GetSubmissions(given.Get("job")));
  if (given.Has("detail")) {
    for (const Submission& run : runs) SayStatus(session, run);
  } else {
    Say(SubmissionTable(runs));
  }
  return Status::OK();
}

}  // namespace

std::vector<Function> RunFunctions() {
  const Option job = {'n', "name", Takes::kRequiredValue, Names::kJob};
  // clang-format off
  return {
      {"start", "job", "With -s, waits for the end, and fails if the run does",
       {job, {'s', "synchronous"}}, StartJob},
      {"stop", "job", "The run ends as FAILED", {job}, StopJob},
      {"status", "job", "Its progress, or its counters, or why it failed", {job}, StatusOfJob},
      {"show", "submission", "A table of runs, or with -d the status of each",
       {{'j', "job", Takes::kValue, Names::kJob}, {'d', "detail"}}, ShowSubmission},
  };
  // clang-format on
}

}  // namespace ladle::shell

// Jobs of both kinds, and their schedules.
#include <algorithm>

#include "base/strings.h"
#include "jobs/saved_jobs.h"
#include "jobs/schedules.h"
#include "server/console/routes.h"
#include "server/runner.h"
#include "sqoop2/repository.h"

namespace ladle::server {
namespace {

using nlohmann::json;

constexpr int kTimesForetold = 4;
constexpr int64_t kRunsOfJob = 10;

std::string PhraseOf(const CronTimes& told) {
  return told.words.substr(0, told.words.find_last_not_of('.') + 1);
}

json ScheduleJson(const Schedule& schedule) {
  const Result<CronTimes> told = NextTimes(schedule.cron, schedule.zone, SecondsNow(), 1);
  json answer = {{"cron", schedule.cron},
                 {"words", told.ok() ? PhraseOf(*told) : schedule.cron},
                 {"zone", schedule.zone},
                 {"retries", schedule.retries},
                 {"retry_delay_seconds", schedule.retry_delay_seconds},
                 {"catches_up", schedule.catches_up},
                 {"paused", schedule.is_paused}};
  if (schedule.is_paused || schedule.is_job_disabled) return answer;
  if (schedule.state.next_at != 0) answer["next"] = 1000 * schedule.state.next_at;
  if (schedule.state.retry_at != 0) answer["retry"] = 1000 * schedule.state.retry_at;
  return answer;
}

json JobJson(const sqoop2::Job& job) {
  return {{"name", job.name},
          {"enabled", job.enabled},
          {"summary", fmt::format("{} → {}", job.from.link, job.to.link)}};
}

json JobJson(const SavedJob& job) {
  std::string summary = job.tool;
  for (const char* flag : {"table", "query", "export-dir", "target-dir", "hive-table"}) {
    if (job.flags.contains(flag)) summary += fmt::format(" --{} {}", flag, job.flags.at(flag));
  }
  return {
      {"name", job.name},
      {"enabled", true},
      {"summary", summary},
      {"saved",
       {{"tool", job.tool}, {"flags", job.flags}, {"last_value", job.last_value.value_or("")}}}};
}

Status AddState(Store& store, JobKey key, const std::vector<Schedule>& schedules, json& job) {
  job["kind"] = NameOf(key.kind);
  ARROW_ASSIGN_OR_RAISE(const auto run, CurrentRun(store, key));
  if (run) job["last_run"] = RunJson(*run);
  const auto schedule = std::ranges::find(schedules, key, &Schedule::job);
  if (schedule != schedules.end()) job["schedule"] = ScheduleJson(*schedule);
  return Status::OK();
}

Result<Response> ListJobs(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  ARROW_ASSIGN_OR_RAISE(const std::vector<Schedule> schedules, ReadSchedules(call.store));
  std::vector<json> jobs;
  ARROW_ASSIGN_OR_RAISE(const auto newer, sqoop2::Repository(*workspace).Jobs());
  for (const sqoop2::Job& job : newer) {
    ARROW_RETURN_NOT_OK(AddState(call.store, {JobKey::Kind::kSqoop2, job.id}, schedules,
                                 jobs.emplace_back(JobJson(job))));
  }
  ARROW_ASSIGN_OR_RAISE(JobStore saved, JobStore::Open(*workspace, std::nullopt));
  ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> names, saved.Names());
  for (const std::string& name : names) {
    ARROW_ASSIGN_OR_RAISE(const auto key, JobKey::Find(call.store, JobKey::Kind::kSaved, name));
    ARROW_ASSIGN_OR_RAISE(const auto job, saved.Find(name));
    if (key && job)
      ARROW_RETURN_NOT_OK(AddState(call.store, *key, schedules, jobs.emplace_back(JobJson(*job))));
  }
  std::ranges::stable_sort(jobs, {},
                           [](const json& job) { return ToLower(job.value("name", "")); });
  return JsonResponse(jobs);
}

Result<JobKey> JobOf(Call& call) { return FindJob(call, call.request.Query("name").value_or("")); }

Result<json> DefinitionOf(JobKey::Kind kind, const std::string& name) {
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  if (kind == JobKey::Kind::kSqoop2) {
    ARROW_ASSIGN_OR_RAISE(const sqoop2::Job job, sqoop2::Repository(*workspace).FindJob(name));
    return JobJson(job);
  }
  ARROW_ASSIGN_OR_RAISE(JobStore saved, JobStore::Open(*workspace, std::nullopt));
  ARROW_ASSIGN_OR_RAISE(const std::optional<SavedJob> job, saved.Find(name));
  if (!job) return Error("the job has been deleted");
  return JobJson(*job);
}

Result<Response> ShowJob(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const JobKey key, JobOf(call));
  ARROW_ASSIGN_OR_RAISE(const std::string name, key.Name(call.store));
  ARROW_ASSIGN_OR_RAISE(json job, DefinitionOf(key.kind, name));
  ARROW_ASSIGN_OR_RAISE(const std::vector<Schedule> schedules, ReadSchedules(call.store));
  ARROW_RETURN_NOT_OK(AddState(call.store, key, schedules, job));
  ARROW_ASSIGN_OR_RAISE(const json runs,
                        RunPageJson(call.store, {.job_key = key, .limit = kRunsOfJob}));
  job.update(runs);
  return JsonResponse(job);
}

Result<Response> StartJob(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const JobKey key, JobOf(call));
  if (key.kind == JobKey::Kind::kSqoop2)
    return Error("start a Sqoop 2 job with PUT /sqoop/v1/job/NAME/start");
  ARROW_ASSIGN_OR_RAISE(const int64_t id,
                        call.runner.Submit(call.store, {.job = key, .user = call.caller}));
  return JsonResponse({{"run", id}});
}

Result<int> WholeNumber(const json& body, const char* name, int usual) {
  const json value = body.value(name, json(usual));
  if (value.is_number_integer() && value >= 0 && value <= INT32_MAX) return value.get<int>();
  return Error("{} must be a whole number, from 0 up", name);
}

Result<Response> SetSchedule(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const json body, call.request.Json());
  Schedule schedule = {.cron = body.at("cron"), .zone = body.at("zone"), .user = call.caller};
  ARROW_ASSIGN_OR_RAISE(schedule.job, JobOf(call));
  ARROW_ASSIGN_OR_RAISE(schedule.retries, WholeNumber(body, "retries", schedule.retries));
  ARROW_ASSIGN_OR_RAISE(schedule.retry_delay_seconds,
                        WholeNumber(body, "retry_delay_seconds", schedule.retry_delay_seconds));
  schedule.catches_up = body.value("catches_up", schedule.catches_up);
  schedule.is_paused = body.value("paused", schedule.is_paused);
  ARROW_RETURN_NOT_OK(SaveSchedule(call.store, schedule));
  return JsonResponse(json::object());
}

Result<Response> RemoveSchedule(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const JobKey key, JobOf(call));
  ARROW_RETURN_NOT_OK(DeleteSchedule(call.store, key));
  return JsonResponse(json::object());
}

Result<Response> Foretell(Call& call) {
  const Request& request = call.request;
  ARROW_ASSIGN_OR_RAISE(
      CronTimes told, NextTimes(request.Query("cron").value_or(""),
                                request.Query("zone").value_or(""), SecondsNow(), kTimesForetold));
  for (int64_t& time : told.times) time *= 1000;
  return JsonResponse({{"words", PhraseOf(told)}, {"times", told.times}});
}

}  // namespace

std::string_view NameOf(JobKey::Kind kind) {
  return kind == JobKey::Kind::kSaved ? "saved" : "sqoop2";
}

Result<JobKey::Kind> JobKindNamed(std::string_view name) {
  for (const auto kind : {JobKey::Kind::kSaved, JobKey::Kind::kSqoop2}) {
    if (NameOf(kind) == name) return kind;
  }
  return Error("{} is no kind of job; give sqoop2 or saved", Shown(name));
}

Result<JobKey> FindJob(Call& call, const std::string& name) {
  ARROW_ASSIGN_OR_RAISE(const auto kind, JobKindNamed(call.request.Query("kind").value_or("")));
  ARROW_ASSIGN_OR_RAISE(const std::optional<JobKey> key, JobKey::Find(call.store, kind, name));
  if (!key) return Error("there is no job {}; it may have been renamed or deleted", Shown(name));
  return *key;
}

Routes JobRoutes() {
  return {{"GET", "/api/jobs", ListJobs},
          {"GET", "/api/job", ShowJob},
          {"POST", "/api/job/start", StartJob},
          {"PUT", "/api/job/schedule", SetSchedule},
          {"DELETE", "/api/job/schedule", RemoveSchedule},
          {"GET", "/api/cron", Foretell}};
}

}  // namespace ladle::server

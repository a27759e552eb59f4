#include "jobs/schedules.h"

#include "base/strings.h"
#include "jobs/cron_crate.h"

namespace ladle {
namespace {

constexpr size_t kLongestCron = 200;
// A busy machine may be this late without having missed a time.
constexpr int64_t kGraceSeconds = 60;

// -1 and the reason, or the time and the expression in words.
std::pair<int64_t, std::string> AskCrate(const std::string& cron, const std::string& zone,
                                         int64_t after) {
  std::string told;
  const auto tell = [](void* listener, const char* text, size_t size) {
    static_cast<std::string*>(listener)->assign(text, size);
  };
  const int64_t time = ladle_cron_next(cron.c_str(), zone.c_str(), after, tell, &told);
  return {time, told};
}

bool IsPlain(const std::string& text) {
  return text.size() <= kLongestCron && IsAscii(text) && text.find('\0') == text.npos;
}

Result<std::vector<Schedule>> ReadWhere(Store& store, std::string_view condition) {
  ARROW_ASSIGN_OR_RAISE(
      const auto rows,
      store.Query(fmt::format(
          "SELECT job_id, sqoop2_job_id, cron, zone, retries, retry_delay_seconds, catches_up, "
          "is_paused, user, next_at, run_id, retries_left, retry_at, "
          "(SELECT NOT enabled FROM sqoop2_jobs j WHERE j.id = sqoop2_job_id) FROM schedules "
          "WHERE {} ORDER BY next_at",
          condition)));
  std::vector<Schedule> schedules;
  schedules.reserve(rows.size());
  for (const Store::Row& row : rows) {
    schedules.push_back({.job = JobKey::OfColumns(row[0], row[1]).value_or(JobKey()),
                         .cron = row[2],
                         .zone = row[3],
                         .retries = std::stoi(row[4]),
                         .retry_delay_seconds = std::stoi(row[5]),
                         .catches_up = row[6] == "1",
                         .is_paused = row[7] == "1",
                         .user = row[8],
                         .is_job_disabled = row[13] == "1",
                         .state = {.next_at = std::stoll(row[9]),
                                   .run_id = std::stoll(row[10]),
                                   .retries_left = std::stoi(row[11]),
                                   .retry_at = std::stoll(row[12])}});
  }
  return schedules;
}

// A run that may have published would, if repeated, append or load its rows twice.
bool DeservesRetry(const PastRun& run) {
  return run.outcome != "succeeded" && run.changed_nothing && !run.was_asked_to_stop;
}

}  // namespace

Result<CronTimes> NextTimes(const std::string& cron, const std::string& zone, int64_t after,
                            int count) {
  if (!IsPlain(zone) || AskCrate("* * * * *", zone, after).first < 0)
    return Error("{} is not a time zone; give a name such as UTC or Asia/Shanghai", Shown(zone));
  CronTimes found;
  std::string reason = "it is too long, or not ASCII";
  while (IsPlain(cron) && std::ssize(found.times) < count) {
    auto [time, told] = AskCrate(cron, zone, found.times.empty() ? after : found.times.back());
    (time < 0 ? reason : found.words) = std::move(told);
    if (time < 0) break;
    found.times.push_back(time);
  }
  if (!found.times.empty()) return found;
  if (reason.ends_with('.')) reason.pop_back();
  return Error(
      "the cron expression {} gives no time ({}); write the minute, hour, day, month and weekday, "
      "as in \"30 2 * * *\" for 02:30 each day",
      Shown(cron), reason);
}

int64_t SecondsNow() { return MillisNow() / 1000; }

Status SaveSchedule(Store& store, const Schedule& schedule) {
  ARROW_ASSIGN_OR_RAISE(const CronTimes next,
                        NextTimes(schedule.cron, schedule.zone, SecondsNow(), 1));
  if (schedule.retries < 0 || schedule.retries > kMostRetries)
    return Error("the number of retries must be from 0 to {}", kMostRetries);
  if (schedule.retry_delay_seconds < 0 || schedule.retry_delay_seconds > kLongestRetryDelaySeconds)
    return Error("the delay of a retry must be from 0 to {} seconds", kLongestRetryDelaySeconds);
  return store.Transact([&] {
    ARROW_RETURN_NOT_OK(schedule.job.Name(store));
    return store.Execute(
        fmt::format("REPLACE INTO schedules ({}, cron, zone, user, retries, retry_delay_seconds, "
                    "catches_up, is_paused, next_at) "
                    "VALUES ({}, ?, ?, ?, {}, {}, {}, {}, {})",
                    schedule.job.column(), schedule.job.id, schedule.retries,
                    schedule.retry_delay_seconds, schedule.catches_up, schedule.is_paused,
                    next.times[0]),
        {schedule.cron, schedule.zone, schedule.user});
  });
}

Status DeleteSchedule(Store& store, JobKey job) {
  return store.Transact([&] {
    return store.Execute(fmt::format("DELETE FROM schedules WHERE {} = {}", job.column(), job.id));
  });
}

Result<std::vector<Schedule>> ReadSchedules(Store& store) { return ReadWhere(store, "true"); }

Result<std::vector<Schedule>> ReadActiveSchedules(Store& store, int64_t now) {
  return ReadWhere(store,
                   fmt::format("NOT is_paused AND (next_at BETWEEN 1 AND {} OR run_id != 0)", now));
}

Result<bool> SaveState(Store& store, const Schedule& read, const Schedule::State& state) {
  const std::string sql = fmt::format(
      "UPDATE schedules SET next_at = {}, run_id = {}, retries_left = {}, retry_at = {} "
      "WHERE {} = {} AND next_at = {} AND run_id = {} AND NOT is_paused RETURNING 1",
      state.next_at, state.run_id, state.retries_left, state.retry_at, read.job.column(),
      read.job.id, read.state.next_at, read.state.run_id);
  std::vector<Store::Row> changed;
  ARROW_RETURN_NOT_OK(store.Transact([&] { return store.Query(sql).Value(&changed); }));
  return !changed.empty();
}

Turn TakeTurn(const Schedule& schedule, const std::optional<PastRun>& latest, int64_t now) {
  Schedule::State state = schedule.state;
  const bool is_busy = latest && !latest->is_over();
  const bool is_due = state.next_at != 0 && state.next_at <= now;
  const auto next_time = [&] {
    const auto next = NextTimes(schedule.cron, schedule.zone, now, 1);
    return next.ok() ? next->times[0] : 0;
  };
  if (schedule.is_job_disabled) return {{.next_at = is_due ? next_time() : state.next_at}};
  if (is_due) {
    if (is_busy && schedule.catches_up) return {state};
    state.next_at = next_time();
    // After a long absence, it is the latest time that may still be kept.
    const auto recent = NextTimes(schedule.cron, schedule.zone, now - kGraceSeconds - 1, 1);
    const bool is_on_time = recent.ok() && recent->times[0] <= now;
    if (!is_busy && (is_on_time || schedule.catches_up))
      return {{.next_at = state.next_at, .run_id = -1, .retries_left = schedule.retries}, true};
  }
  if (state.run_id == 0 || is_busy) return {state};
  // A run that someone started since has taken the retry's place.
  if (!latest || latest->id != state.run_id || state.retries_left == 0 || !DeservesRetry(*latest))
    return {{.next_at = state.next_at}};
  if (state.retry_at == 0) state.retry_at = now + schedule.retry_delay_seconds;
  if (state.retry_at > now) return {state};
  return {{.next_at = state.next_at, .run_id = -1, .retries_left = state.retries_left - 1}, true};
}

}  // namespace ladle

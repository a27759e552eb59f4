// When the server starts a job by itself. docs/schedules.md has the rules and the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "jobs/history.h"
#include "jobs/job_key.h"
#include "store/store.h"

namespace ladle {

inline constexpr int kMostRetries = 100;
inline constexpr int kLongestRetryDelaySeconds = 24 * 60 * 60;

// Times are seconds since 1970.
struct Schedule {
  JobKey job;
  std::string cron;
  std::string zone;  // An IANA name.
  int retries = 0;
  int retry_delay_seconds = 60;
  // Whether times that could not be kept are made up for, by one run.
  bool catches_up = true;
  bool is_paused = false;
  // Who set it. Its runs are theirs.
  std::string user;

  // SaveSchedule() reads nothing from here on.
  bool is_job_disabled = false;
  // What the server keeps track of.
  struct State {
    int64_t next_at = 0;  // 0 if the expression has no later time.
    // Of its latest run, until that needs no retry any more; -1 while it is being submitted.
    int64_t run_id = 0;
    int retries_left = 0;
    int64_t retry_at = 0;  // 0 unless that run has failed.

    bool operator==(const State& other) const = default;
  } state;
};

struct CronTimes {
  std::string words;  // The expression in English.
  std::vector<int64_t> times;
};

// Up to `count` times, and at least one. Explains what is wrong with an expression or a zone.
Result<CronTimes> NextTimes(const std::string& cron, const std::string& zone, int64_t after,
                            int count);

int64_t SecondsNow();

// Checks it, and replaces the job's present one. No time before now is made up for.
Status SaveSchedule(Store& store, const Schedule& schedule);
Status DeleteSchedule(Store& store, JobKey job);
Result<std::vector<Schedule>> ReadSchedules(Store& store);

// For the scheduler: those with a time that has come, or with a run to follow.
Result<std::vector<Schedule>> ReadActiveSchedules(Store& store, int64_t now);
// False if the schedule has been changed since it was read.
Result<bool> SaveState(Store& store, const Schedule& read, const Schedule::State& state);

struct Turn {
  Schedule::State state;
  bool starts_run = false;
};

// What a schedule does at `now`. `latest` is the job's CurrentRun(), whoever started it.
Turn TakeTurn(const Schedule& schedule, const std::optional<PastRun>& latest, int64_t now);

}  // namespace ladle

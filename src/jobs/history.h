// The runs that are waiting, going on and over. docs/runs.md has their format, and recording.h
// writes them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "jobs/job_key.h"
#include "store/store.h"

namespace ladle {

// Older runs are forgotten.
inline constexpr int64_t kRunsKept = 100'000;

inline constexpr std::array<std::string_view, 6> kOutcomes = {"queued", "running",     "succeeded",
                                                              "failed", "interrupted", "killed"};

// That of work which ended with `status`.
const char* OutcomeOf(const Status& status);

// On the clock of a run's times.
int64_t MillisNow();

// What a run is called. None of it may hold a password.
struct RunLabel {
  std::string job;  // Its name then. Empty unless it is a saved one or Sqoop 2's.
  std::string tool;
  std::string source;
  std::string target;
  std::optional<JobKey> job_key;  // Set while the job is in the same store.
};

struct PastRun {
  int64_t id = 0;
  RunLabel label;
  std::string started_by;
  std::string started_from;  // command, server or schedule.
  int64_t started_at_millis = 0;
  std::optional<int64_t> ended_at_millis;
  std::string outcome;  // One of kOutcomes.
  // What was published.
  std::optional<int64_t> rows;
  std::optional<int64_t> bytes;
  // So far. The first is unset until the run has connected and planned.
  std::optional<int64_t> rows_read;
  std::optional<int64_t> rows_expected;
  std::string error;
  bool was_asked_to_stop = false;
  // Whether it is known to have ended before it could publish anything.
  bool changed_nothing = false;

  bool is_over() const { return outcome != "queued" && outcome != "running"; }
  std::optional<double> Seconds() const;
  // From 0 to 1, if the size of the source is known.
  std::optional<double> Fraction() const;
  // Why it did not succeed, also if it had no time to say so. Empty if it did, or still may.
  std::string Cause() const;
};

// Each part that is set must hold.
struct RunFilter {
  std::optional<int64_t> before_id;
  std::optional<JobKey> job_key;
  std::optional<JobKey::Kind> job_kind;
  bool has_no_job = false;
  std::optional<std::string> job;  // The name that it had then.
  std::optional<std::string> outcome;
  std::optional<std::string> text;  // In its job, tool, source, target or error.
  int64_t limit = 20;
};

// The latest first.
Result<std::vector<PastRun>> ReadRuns(Store& store, const RunFilter& filter);
Result<std::optional<PastRun>> FindRun(Store& store, int64_t id);
// The job's run that is not over, or else its latest. One from the command line can overtake one
// that is queued.
Result<std::optional<PastRun>> CurrentRun(Store& store, JobKey job);

struct RunDetails {
  // Milliseconds since the start, and the rows read by then. At most 200, evenly spread.
  std::vector<std::array<int64_t, 2>> samples;
  std::string log;               // The end of what a run of the server printed.
  std::string transfers = "[]";  // JSON, as in a report.
};

Result<RunDetails> ReadRunDetails(Store& store, int64_t id);

// Of the runs that are kept. Has each of kOutcomes.
Result<std::map<std::string, int64_t>> CountOutcomes(Store& store);

// Whoever started the run, it then ends as it would on Ctrl-C, and at once on a second request.
// Does not wait for that. False if it is over already.
Result<bool> RequestStop(Store& store, int64_t id);

// Gives the runs whose process has died their outcome. The functions above do so first.
Status MarkKilledRuns(Store& store);

}  // namespace ladle

#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>

#include "base/status.h"
#include "base/summary.h"
#include "engine/transfer.h"
#include "jobs/job_spec.h"
#include "jobs/workspace.h"

namespace ladle {

class Cluster;

struct JobControl {
  std::function<void(const Progress&)> on_progress;
  std::stop_token stop;
  // Set by a saved job. Since it will go on from the watermark, it may hold rows back till then.
  SaveWatermark save_watermark;
  // If set, the table is read from this snapshot of all tables, and not by logging in.
  Database* pinned = nullptr;
  // Set if jobs that run at once share one --max-rate.
  std::shared_ptr<Throttle> throttle;
  // If set, its tasks run the splits.
  Cluster* cluster = nullptr;
  // What was typed, by names such as "--where". A job without it can never be resumed.
  std::map<std::string, std::string> command = {};
  // An id, if the command has several jobs. See KeptRuns::EndSeries().
  std::string series = {};
  // Gets what the user must know before the work, and not with the summary.
  std::function<void(const std::string&)> on_notice = {};
};

struct JobResult {
  Transferred transferred;
  std::vector<std::string> summary;
  // Where the files went, and whether something was there before.
  std::optional<Location> directory;
  bool replaced = false;
  // What a dry run or a check found. Nothing was then transferred.
  std::optional<Rehearsal> rehearsal;
  // After a merge, how many of the rows that were read were not the old ones.
  std::optional<int64_t> new_rows;

  // Without the old rows that a job with a merge key wrote again, which Sqoop does not count.
  int64_t RowsRead(const JobSpec& spec) const;
};

// The columns of a job's source, which must be a database. Reads no rows.
Result<Schema> DescribeInput(const JobSpec& spec, Workspace& workspace, std::stop_token stop);

// Starts over, a few times, after a failure that may pass.
Result<JobResult> RunJob(const JobSpec& spec, Workspace& workspace, const JobControl& control);

}  // namespace ladle

// Writes a run into the history: as it waits, as it goes, and how it ended.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "jobs/history.h"
#include "jobs/workspace.h"

namespace ladle {

// Gives a child of the server the id of the queued run that it is to take over.
inline constexpr const char* kQueuedRunVariable = "LADLE_QUEUED_RUN";

struct ReportRequest {
  std::optional<std::string> file;  // As typed. A bare path is on this machine.
  // Says that it could not be written at the end, when the rows may be published already.
  std::function<void(const std::string&)> warn;
  std::vector<Result<Location>> places_of_rows = {};  // It must be outside those that are valid.
};

// Does the `work`, and records how it went. Meanwhile the history shows the progress of each
// RunJob() in `workspace`, and a request to stop becomes a SIGTERM to this process: so `work` needs
// an InterruptScope.
Status RunRecorded(Workspace& workspace, const RunLabel& label, const std::function<Status()>& work,
                   const ReportRequest& report = {});

struct QueuedRun {
  JobKey job;
  std::string name;
  std::string_view tool;
  std::string_view started_by;
  std::string_view started_from;
  std::string_view lock_name;  // Held by the server for as long as it lives.
};

// Returns its id. Fails as AlreadyExists if the job has a run that is not over.
Result<int64_t> RecordQueued(Store& store, const QueuedRun& run);

// Ends a run with `failure`, unless a process has taken it over.
Status RecordNeverBegun(Store& store, int64_t id, const Status& failure);

Status RecordLog(Store& store, int64_t id, std::string_view log);

}  // namespace ladle

#include "jobs/recording.h"

#include <csignal>

#include <fmt/ranges.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/strings.h"
#include "engine/run.h"
#include "files/data_file.h"
#include "fs/same_place.h"
#include "jobs/run_report.h"
#include "jobs/run_watcher.h"
#include "store/lock.h"

namespace ladle {
namespace {

std::string Cut(std::string_view text) {
  constexpr size_t kMostBytes = 1000;
  if (text.size() <= kMostBytes) return std::string(text);
  size_t end = kMostBytes;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return fmt::format("{}...", text.substr(0, end));
}

Result<std::string> Insert(Store& store, const RunLabel& label, std::string_view user,
                           std::string_view lock_name) {
  const JobKey job = label.job_key.value_or(JobKey());
  ARROW_ASSIGN_OR_RAISE(
      const auto made,
      store.Query(fmt::format("INSERT INTO runs ({}, job, tool, source, target, started_by, "
                              "lock_name) VALUES (NULLIF(?, '0'), ?, ?, ?, ?, ?, ?) RETURNING id",
                              job.column()),
                  {std::to_string(job.id), label.job, label.tool, Cut(label.source),
                   Cut(label.target), user, lock_name}));
  const std::string& id = made.at(0)[0];
  ARROW_RETURN_NOT_OK(
      store.Execute("DELETE FROM runs WHERE id <= ? - ? AND +outcome NOT IN ('queued', 'running')",
                    {id, std::to_string(kRunsKept)}));
  return id;
}

Result<std::string> TakeOver(Store& store, const std::string& id, const RunLabel& label,
                             std::string_view lock_name) {
  ARROW_ASSIGN_OR_RAISE(
      const auto taken,
      store.Query("UPDATE runs SET outcome = 'running', changed_nothing = 0, tool = ?, source = ?, "
                  "target = ?, lock_name = ?, started_at = round(unixepoch('subsec') * 1000) "
                  "WHERE id = ? AND outcome = 'queued' RETURNING id",
                  {label.tool, Cut(label.source), Cut(label.target), lock_name, id}));
  if (taken.empty()) return Status::Cancelled("stopped before it began");
  return id;
}

// Such a run ends with its server, and has no terminal from which to take a password or Ctrl-C.
void DependOnServer() {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  setsid();
}

// So that after a kill nobody takes the last run's report for this one's.
Result<Location> BeginReport(Workspace& workspace, const std::string& id,
                             const ReportRequest& report) {
  if (*report.file == "-") return Error("name a file, or use ladle runs last --json");
  ARROW_ASSIGN_OR_RAISE(Location file, workspace.file_systems.ResolveLocal(*report.file));
  const bool is_hidden = HoldsNoRows(file.Name());
  for (const Result<Location>& place : report.places_of_rows) {
    if (place.ok() && (is_hidden ? IsSamePlace(file, *place) : IsAtOrBelow(file, *place)))
      return Error("{} would be among the rows of {}; name a file outside that", file.url,
                   place->url);
  }
  ARROW_RETURN_NOT_OK(WriteReport(*workspace.store, std::stoll(id), file));
  return file;
}

Status RecordEnd(Store& store, const std::string& id, const Status& status, const Meter& meter) {
  return store.Transact([&]() -> Status {
    ARROW_RETURN_NOT_OK(store.Execute(
        "UPDATE runs SET outcome = ?, ended_at = round(unixepoch('subsec') * 1000), rows = ?, "
        "bytes = ?, error = ?, rows_read = CASE WHEN ? THEN ? END, changed_nothing = ? WHERE id = "
        "?",
        {OutcomeOf(status), std::to_string(meter.rows_published),
         std::to_string(meter.bytes_published), Cut(status.message()), meter.has_begun ? "1" : "0",
         std::to_string(meter.rows_read), meter.may_have_published ? "0" : "1", id}));
    return store.Execute(
        "INSERT INTO run_details (run_id, transfers) VALUES (?, ?) "
        "ON CONFLICT DO UPDATE SET transfers = excluded.transfers",
        {id, fmt::format("[{}]", fmt::join(meter.transfers, ","))});
  });
}

}  // namespace

Status RunRecorded(Workspace& workspace, const RunLabel& label, const std::function<Status()>& work,
                   const ReportRequest& report) {
  Store& store = *workspace.store;
  const std::optional<std::string> queued = EnvironmentVariable(kQueuedRunVariable);
  const pid_t parent = getppid();
  if (queued) DependOnServer();
  ARROW_RETURN_NOT_OK(MarkKilledRuns(store));
  const std::string lock_name = "history-" + NewRunId();
  const std::filesystem::path lock_file = store.LockFile(lock_name);
  ARROW_ASSIGN_OR_RAISE(const auto alive, Lock::Take(lock_file, Lock::Mode::kExclusive));
  const Result<std::string> id = queued ? TakeOver(store, *queued, label, lock_name)
                                        : Insert(store, label, workspace.settings.user, lock_name);
  if (!id.ok()) {
    unlink(lock_file.c_str());
    return id.status();
  }

  const auto meter = workspace.meter = std::make_shared<Meter>();
  RunWatcher watcher(workspace.settings.home, *id, *meter, /*is_awaited=*/queued.has_value());
  const Result<Location> report_file =
      report.file ? At("--report", BeginReport(workspace, *id, report)) : Location();
  Status status = report_file.ok() ? work() : report_file.status();
  watcher.Finish(store);
  if (status.IsCancelled() && queued && getppid() != parent)
    status = Status::Cancelled("the server died, and the run ended with it; start the job again");
  // A job whose rows are published must not seem to have failed for want of these.
  Status recorded = RecordEnd(store, *id, status, *meter);
  if (report.file && report_file.ok()) {
    if (recorded.ok()) recorded = WriteReport(store, std::stoll(*id), *report_file);
    if (!recorded.ok()) report.warn("The report is not complete: " + recorded.message());
  }
  workspace.meter = nullptr;
  unlink(lock_file.c_str());
  return status;
}

Result<int64_t> RecordQueued(Store& store, const QueuedRun& run) {
  ARROW_RETURN_NOT_OK(MarkKilledRuns(store));
  std::string id;
  ARROW_RETURN_NOT_OK(store.Transact([&]() -> Status {
    ARROW_ASSIGN_OR_RAISE(const auto others, store.Query(fmt::format(
                                                 "SELECT 1 FROM runs WHERE +{} = {} AND outcome IN "
                                                 "('queued', 'running')",
                                                 run.job.column(), run.job.id)));
    if (!others.empty())
      return Status::AlreadyExists("job ", run.name, " is running; wait for it, or stop it");
    const RunLabel label = {.job = run.name, .tool = std::string(run.tool), .job_key = run.job};
    ARROW_ASSIGN_OR_RAISE(id, Insert(store, label, run.started_by, run.lock_name));
    return store.Execute(
        "UPDATE runs SET outcome = 'queued', changed_nothing = 1, started_from = ? WHERE id = ?",
        {run.started_from, id});
  }));
  return std::stoll(id);
}

Status RecordNeverBegun(Store& store, int64_t id, const Status& failure) {
  return store.Execute(
      "UPDATE runs SET outcome = ?, error = ?, ended_at = round(unixepoch('subsec') * 1000) "
      "WHERE id = ? AND outcome = 'queued'",
      {OutcomeOf(failure), Cut(failure.message()), std::to_string(id)});
}

Status RecordLog(Store& store, int64_t id, std::string_view log) {
  return store.Execute(
      "INSERT INTO run_details (run_id, log) VALUES (?, ?) "
      "ON CONFLICT DO UPDATE SET log = excluded.log",
      {std::to_string(id), log});
}

}  // namespace ladle

#include "cli/copy/transfer.h"

#include <chrono>

#include "cli/copy/wording.h"
#include "cli/progress_bar.h"
#include "cli/rehearsal_report.h"
#include "sql/boundaries.h"

namespace ladle::copy {
namespace {

using Clock = std::chrono::steady_clock;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Result<JobResult> RunShown(const JobSpec& job, const Options& options, Workspace& workspace,
                           JobControl control) {
  ProgressBar bar;
  if (!options.quiet && ProgressBar::HasTerminal()) {
    control.on_progress = [&bar, start = Clock::now()](const Progress& progress) {
      bar.Draw(progress, SecondsSince(start));
    };
  }
  Result<JobResult> result = RunJob(job, workspace, control);
  if (!result.ok()) return result.status().WithMessage(Reworded(result.status().message()));
  // Only Sqoop's scripts look for it.
  std::erase_if(result->summary,
                [](const std::string& line) { return line.starts_with(kBoundsNote); });
  for (std::string& line : result->summary) line = Reworded(line);
  return result;
}

}  // namespace

Status RunTransfer(const JobSpec& job, const RunLabel& label, const Options& options,
                   Workspace& workspace, JobControl control) {
  if (job.mode != JobSpec::Mode::kRun) {
    ARROW_ASSIGN_OR_RAISE(JobResult result, RunShown(job, options, workspace, std::move(control)));
    Rehearsal& rehearsal = *result.rehearsal;
    for (Finding& finding : rehearsal.findings) finding.first = Reworded(finding.first);
    return ReportRehearsal(rehearsal, result.summary);
  }
  Moved moved;
  const auto work = [&]() -> Status {
    const auto start = Clock::now();
    ARROW_ASSIGN_OR_RAISE(const JobResult result, RunShown(job, options, workspace, control));
    moved = {result.new_rows.value_or(result.transferred.rows), result.transferred.bytes};
    if (options.quiet) return Status::OK();
    // Standard output may have the rows.
    for (const std::string& line : result.summary) fmt::println(stderr, "{}", line);
    fmt::println(stderr, "Copied {} row{} to {} in {:.2f} s.", moved.rows,
                 moved.rows == 1 ? "" : "s", label.target, SecondsSince(start));
    return Status::OK();
  };
  return RunRecorded(workspace, label, work, moved);
}

}  // namespace ladle::copy

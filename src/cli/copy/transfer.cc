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
  control.command = CommandOf(options);
  if (!options.quiet)
    control.on_notice = [](const std::string& notice) { fmt::println(stderr, "{}", notice); };
  Result<JobResult> result = RunJob(job, workspace, control);
  if (!result.ok()) return result.status().WithMessage(Reworded(result.status().message()));
  // Only Sqoop's scripts look for it.
  std::erase_if(result->summary,
                [](const std::string& line) { return line.starts_with(kBoundsNote); });
  for (std::string& line : result->summary) line = Reworded(line);
  return result;
}

}  // namespace

Status RunAsOne(const RunLabel& label, const Options& options, Workspace& workspace,
                const std::function<Status()>& work) {
  if (options.dry_run || options.check || workspace.meter) return work();
  const auto warn = [](const std::string& sentence) { fmt::println(stderr, "{}", sentence); };
  ReportRequest report = {options.report, warn};
  for (const std::string& side : {label.source, label.target}) {
    if (report.file) report.places_of_rows.push_back(workspace.file_systems.ResolveLocal(side));
  }
  return RunRecorded(workspace, label, work, report);
}

Status RunTransfer(const JobSpec& job, const RunLabel& label, const Options& options,
                   Workspace& workspace, const JobControl& control) {
  return RunAsOne(label, options, workspace, [&]() -> Status {
    const auto start = Clock::now();
    ARROW_ASSIGN_OR_RAISE(JobResult result, RunShown(job, options, workspace, control));
    if (result.rehearsal) {
      for (Finding& finding : result.rehearsal->findings) finding.first = Reworded(finding.first);
      return ReportRehearsal(*result.rehearsal, result.summary);
    }
    if (options.quiet) return Status::OK();
    // Standard output may have the rows.
    for (const std::string& line : result.summary) fmt::println(stderr, "{}", line);
    const int64_t rows = result.RowsRead(job);
    fmt::println(stderr, "Copied {} row{} to {} in {:.2f} s.", rows, rows == 1 ? "" : "s",
                 label.target, SecondsSince(start));
    return Status::OK();
  });
}

}  // namespace ladle::copy

#include <fmt/ranges.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "cli/rehearsal_report.h"
#include "cli/sqoop/codegen.h"
#include "cli/sqoop/export_flags.h"
#include "cli/sqoop/import_flags.h"
#include "cli/sqoop/increment_flags.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/login_flags.h"
#include "cli/sqoop/merge_flags.h"
#include "cli/sqoop/occasion.h"
#include "cli/sqoop/progress_report.h"
#include "cli/sqoop/record_class.h"
#include "cli/sqoop/tools.h"
#include "jobs/run_job.h"
#include "sql/boundaries.h"

namespace ladle::sqoop {
namespace {

// Some lines of a summary are Sqoop's.
std::string_view LoggerOf(std::string_view line) {
  if (line == kValidated) return "validation.RowCountValidator";
  return line.starts_with(kBoundsNote) ? "db.DataDrivenDBInputFormat" : "ladle.Summary";
}

void LogDirectory(const Location& directory) {
  Log(Level::kInfo, "ladle.Summary",
      fmt::format("The files are in {}{}", directory.url,
                  !directory.IsLocal() || directory.path == directory.UrlPath()
                      ? ""
                      : fmt::format(" ({} on this machine)", directory.path)));
}

std::map<std::string, std::string> CommandOf(const Options& options) {
  std::map<std::string, std::string> command;
  for (const auto& [name, value] : FlagsOf(options)) command["--" + name] = value;
  for (const auto& [name, value] : options.typed_properties) command["-D " + name] = value;
  if (!options.extra.empty()) command["what follows --"] = fmt::format("{}", options.extra);
  if (const ClaimedJob* saved = options.occasion->job) command["the saved job"] = saved->job.name;
  return command;
}

// Runs the job, and logs the lines that import and export share.
Result<JobResult> RunLogged(const JobSpec& spec, const Options& options, Workspace& workspace,
                            std::string_view logger) {
  const Occasion& occasion = *options.occasion;
  ProgressReport report(options.verbose.has_value());
  std::optional<InterruptScope> interrupt;
  JobControl control =
      occasion.control != nullptr
          ? *occasion.control
          : JobControl{.on_progress = report.Callback(), .stop = interrupt.emplace().token()};
  if (const ClaimedJob* saved = occasion.job) {
    control.save_watermark = [saved](const std::string& watermark) {
      return std::vector{saved->SaveWatermarkStep(watermark)};
    };
  }
  control.command = CommandOf(options);
  control.on_notice = [](const std::string& notice) { Log(Level::kInfo, "ladle.Summary", notice); };
  const std::string job = fmt::format("job_local{}_0001", getpid());
  if (spec.mode == JobSpec::Mode::kRun) Log(Level::kInfo, "mapreduce.Job", "Running job: " + job);
  ARROW_ASSIGN_OR_RAISE(JobResult result, RunJob(spec, workspace, control));
  report.Clear();
  if (result.rehearsal) {
    ARROW_RETURN_NOT_OK(ReportRehearsal(*result.rehearsal, result.summary));
    return result;
  }

  if (result.transferred.increment) LogIncrement(*result.transferred.increment);
  Log(Level::kInfo, "mapreduce.Job", fmt::format("Job {} completed successfully", job));
  for (const std::string& line : result.summary) Log(Level::kInfo, LoggerOf(line), line);
  if (result.transferred.was_skipped()) return result;
  for (const std::string_view counter : {"Map input records", "Map output records"}) {
    Log(Level::kInfo, "mapreduce.Job", fmt::format("{}={}", counter, result.RowsRead(spec)));
  }
  Log(Level::kInfo, logger, TransferredLine(result.transferred.bytes, report.seconds()));
  return result;
}

}  // namespace

Status Import(const Options& typed, Workspace& workspace) {
  Options options = typed;
  ARROW_RETURN_NOT_OK(ApplyJarFile(options));
  constexpr std::string_view kLogger = "mapreduce.ImportJobBase";
  ARROW_ASSIGN_OR_RAISE(JobSpec spec, ImportJob(options));
  ARROW_ASSIGN_OR_RAISE(std::get<DatabaseInput>(spec.from).login,
                        LoginOf(options, workspace.file_systems));
  Log(Level::kInfo, kLogger,
      options.table ? "Beginning import of " + *options.table : "Beginning query import.");
  ARROW_ASSIGN_OR_RAISE(const JobResult result, At(options.table.value_or("the query"),
                                                   RunLogged(spec, options, workspace, kLogger)));
  if (result.rehearsal) return Status::OK();
  const Transferred& transferred = result.transferred;
  if (!transferred.was_skipped())
    Log(Level::kInfo, kLogger, fmt::format("Retrieved {} records.", result.RowsRead(spec)));
  if (transferred.increment) LogNextArguments(options, *transferred.increment);
  if (transferred.was_skipped()) return Status::OK();
  LeaveRecordClass(transferred.schema, spec.typing, options, workspace);
  if (options.hbase_table) return Status::OK();
  if (std::holds_alternative<HiveOutput>(spec.to)) {
    if (!options.hive_import) return Status::OK();
    Log(Level::kInfo, "hive.HiveImport", "Loading uploaded data into Hive");
    Log(Level::kInfo, "hive.HiveImport", "Hive import complete.");
    return Status::OK();
  }
  if (options.delete_target_dir) {
    Log(Level::kInfo, "tool.ImportTool",
        fmt::format("Destination directory {} {}",
                    options.target_dir.value_or(std::string(result.directory->UrlPath())),
                    result.replaced ? "deleted." : "is not present, hence not deleting."));
  }
  LogDirectory(*result.directory);
  return Status::OK();
}

Status Export(const Options& typed, Workspace& workspace) {
  Options options = typed;
  ARROW_RETURN_NOT_OK(ApplyJarFile(options));
  constexpr std::string_view kLogger = "mapreduce.ExportJobBase";
  ARROW_ASSIGN_OR_RAISE(JobSpec spec, ExportJob(options));
  ARROW_ASSIGN_OR_RAISE(std::get<DatabaseOutput>(spec.to).login,
                        LoginOf(options, workspace.file_systems));
  Log(Level::kInfo, kLogger, "Beginning export of " + spec.TableName());
  ARROW_ASSIGN_OR_RAISE(const JobResult result,
                        At(spec.TableName(), RunLogged(spec, options, workspace, kLogger)));
  if (result.rehearsal) return Status::OK();
  Log(Level::kInfo, kLogger, fmt::format("Exported {} records.", result.transferred.rows));
  return Status::OK();
}

Status Merge(const Options& options, Workspace& workspace) {
  ARROW_ASSIGN_OR_RAISE(const JobSpec spec, MergeJob(options, workspace));
  ARROW_ASSIGN_OR_RAISE(const JobResult result,
                        RunLogged(spec, options, workspace, "mapreduce.MergeJob"));
  if (!result.rehearsal) LogDirectory(*result.directory);
  return Status::OK();
}

}  // namespace ladle::sqoop

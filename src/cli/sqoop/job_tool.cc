// `job`: creates, runs, lists, shows, deletes and adopts saved jobs.
#include <algorithm>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "cli/sqoop/job_properties.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/occasion.h"
#include "cli/sqoop/option_values.h"
#include "cli/sqoop/saved_flags.h"
#include "jobs/sqoop_metastore.h"

namespace ladle::sqoop {
namespace {

constexpr std::string_view kLogger = "tool.JobTool";

// What to tell a user whose script expects a job that is still only Sqoop's. Otherwise empty.
std::string AdviceToAdopt(const std::string& name) {
  const std::string folder = EnvironmentVariable("HOME").value_or("") + "/.sqoop";
  const Result<SqoopJobs> jobs = ReadSqoopMetastore(folder + "/metastore.db");
  if (!jobs.ok() || !jobs->contains(name)) return "";
  return fmt::format(
      "Sqoop has a job of this name, which ladle job --adopt {} takes over with its last value",
      folder);
}

Result<SavedJob> Existing(JobStore& jobs, const std::string& name) {
  ARROW_ASSIGN_OR_RAISE(std::optional<SavedJob> job, jobs.Find(name));
  if (job) return *std::move(job);
  std::string advice = AdviceToAdopt(name);
  if (advice.empty()) {
    ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> names, jobs.Names());
    const std::optional<std::string> nearest = Nearest(name, names);
    advice = nearest ? fmt::format("did you mean {}?", *nearest) : "job --list shows them all";
  }
  return Error("No such job: {}; {}", name, advice);
}

Status Create(JobStore& jobs, const Options& command) {
  ARROW_ASSIGN_OR_RAISE(const SavedJob job, JobToSave(command));
  ARROW_RETURN_NOT_OK(CheckJob(job));
  ARROW_RETURN_NOT_OK(jobs.Create(job));
  if (job.flags.contains("password"))
    Log(Level::kInfo, kLogger, "The password is stored with the job, encrypted.");
  const std::string advice = job.flags.contains("incremental") ? AdviceToAdopt(job.name) : "";
  if (!advice.empty()) Log(Level::kWarning, kLogger, advice + ", if you --delete this one first.");
  return Status::OK();
}

Status Exec(JobStore& jobs, const Options& command, Workspace& workspace) {
  ARROW_RETURN_NOT_OK(Existing(jobs, *command.exec));
  ARROW_ASSIGN_OR_RAISE(const ClaimedJob claimed, jobs.Claim(*command.exec));
  ARROW_ASSIGN_OR_RAISE(const Tool* tool, ToolOfJob(claimed.job.tool));
  ARROW_ASSIGN_OR_RAISE(Options options, OptionsToRun(claimed.job, command));
  const Status status = RunOnItsOccasion(*tool, std::move(options), workspace, &claimed);
  return status.ok() ? status : status.WithMessage("job ", claimed.job.name, " did not succeed");
}

Status List(JobStore& jobs) {
  ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> names, jobs.Names());
  fmt::println("Available jobs:");
  for (const std::string& name : names) fmt::println("  {}", name);
  return Status::OK();
}

Status Show(JobStore& jobs, const std::string& name) {
  ARROW_ASSIGN_OR_RAISE(const SavedJob job, Existing(jobs, name));
  fmt::println("Job: {}\nTool: {}\nOptions:\n----------------------------", job.name, job.tool);
  for (const auto& [property, value] : PropertiesOfJob(job))
    fmt::println("{} = {}", property, value);
  return Status::OK();
}

Status Delete(JobStore& jobs, const std::string& name) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<SavedJob> job, jobs.Find(name));
  if (job) return jobs.Delete(name);
  // As in Sqoop; scripts delete a job before they create it.
  Log(Level::kInfo, kLogger, fmt::format("There is no job {} to delete.", name));
  return Status::OK();
}

Status AdoptOne(JobStore& jobs, const std::string& name, const SqoopJob& stored,
                const Workspace& workspace) {
  ARROW_ASSIGN_OR_RAISE(SavedJob job, JobOfProperties(name, stored));
  ARROW_RETURN_NOT_OK(CheckJob(job));
  ARROW_ASSIGN_OR_RAISE(std::optional<SavedJob> present, jobs.Find(name));
  if (!present) {
    ARROW_RETURN_NOT_OK(CheckEarlierRows(job, workspace.file_systems));
    ARROW_RETURN_NOT_OK(jobs.Create(job));
    fmt::println("Adopted {}{}", name,
                 job.last_value ? ", with last value " + *job.last_value : "");
    return Status::OK();
  }
  // Its runs here have moved on from Sqoop's last value.
  job.last_value = present->last_value;
  if (WithoutSecrets(job) != *present)
    return Error("another job here has this name; to take Sqoop's, --delete that one first");
  fmt::println("Kept {}, which was adopted before", name);
  return Status::OK();
}

Status Adopt(JobStore& jobs, const std::string& place, const Workspace& workspace) {
  ARROW_ASSIGN_OR_RAISE(const SqoopJobs stored, ReadSqoopMetastore(place));
  if (stored.empty()) Log(Level::kWarning, kLogger, fmt::format("{} has no jobs.", place));
  std::vector<std::string> refused;
  for (const auto& [name, job] : stored) {
    const Status status = AdoptOne(jobs, name, job, workspace);
    if (status.ok()) continue;
    Log(Level::kError, kLogger, fmt::format("Cannot adopt {}: {}", name, status.message()));
    refused.push_back(name);
  }
  if (refused.empty()) return Status::OK();
  return Error("{} of {} jobs were not adopted: {}", refused.size(), stored.size(),
               fmt::join(refused, ", "));
}

Result<JobStore> OpenJobs(const Options& command, Workspace& workspace) {
  constexpr std::string_view kAutoconnect = "sqoop.metastore.client.enable.autoconnect";
  if (command.meta_connect) return JobStore::Open(workspace, command.meta_connect);
  if (!IsOn(Property(command, {kAutoconnect}), true))
    return Error("{} is false, so --meta-connect is required", kAutoconnect);
  return JobStore::Open(workspace, Property(command, {"sqoop.metastore.client.autoconnect.url"}));
}

}  // namespace

Status Job(const Options& options, Workspace& workspace) {
  const auto operations = {options.create, options.exec,   options.list,
                           options.show,   options.remove, options.adopt};
  if (std::ranges::count_if(operations, [](const auto& given) { return given.has_value(); }) != 1)
    return Error("give one of --create, --exec, --list, --show, --delete and --adopt");
  if (!options.extra.empty() && !options.create && !options.exec)
    return Error("only --create and --exec take words after --");
  ARROW_ASSIGN_OR_RAISE(JobStore jobs, OpenJobs(options, workspace));
  if (options.create) return Create(jobs, options);
  if (options.exec) return Exec(jobs, options, workspace);
  if (options.show) return Show(jobs, *options.show);
  if (options.remove) return Delete(jobs, *options.remove);
  return options.adopt ? Adopt(jobs, *options.adopt, workspace) : List(jobs);
}

}  // namespace ladle::sqoop

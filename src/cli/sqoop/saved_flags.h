// A command line on its way into a saved job, and out of one.
#pragma once

#include <span>
#include <string>

#include "base/status.h"
#include "cli/sqoop/flags.h"
#include "cli/sqoop/tools.h"
#include "jobs/saved_jobs.h"

namespace ladle::sqoop {

// Refuses what a job cannot run.
Result<const Tool*> ToolOfJob(std::string_view name);

// `command` is what `job --create` was given. May read files, and ask for a password.
Result<SavedJob> JobToSave(const Options& command);

// Refuses flags that no run could accept. Connects to nothing.
Status CheckJob(const SavedJob& job);

// An incremental import that goes on from Sqoop's last value needs the rows before it. Refuses a
// merge whose directory is not here, and warns where a script may have moved them on by design.
Status CheckEarlierRows(const SavedJob& job, FileSystems file_systems);

// `command` is what `job --exec` was given, which overrides the job for this run.
Result<Options> OptionsToRun(const SavedJob& job, const Options& command);

}  // namespace ladle::sqoop

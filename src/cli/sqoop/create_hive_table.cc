#include "base/interrupt.h"
#include "cli/sqoop/hive_flags.h"
#include "cli/sqoop/job_flags.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/login_flags.h"
#include "cli/sqoop/tools.h"
#include "jobs/run_job.h"
#include "jobs/spark/spark.h"

namespace ladle::sqoop {

// It is an import of no rows.
Status CreateHiveTable(const Options& options, Workspace& workspace) {
  if (options.table.value_or("").empty())
    return Error("--table is required for table definition importing");
  ARROW_ASSIGN_OR_RAISE(JobSpec spec, CommonJob(options));
  spec.splits = 1;
  spec.running.spark_master = spark::kNoMaster;
  TableInput table = {.table = {.name = *options.table}, .where = "1 = 0"};
  ARROW_ASSIGN_OR_RAISE(table.table.schema, SchemaOf(options));
  DatabaseInput input = {.read = {.input = std::move(table)}};
  ARROW_ASSIGN_OR_RAISE(spec.to, HiveDefinitionOf(options));
  ARROW_ASSIGN_OR_RAISE(input.login, LoginOf(options, workspace.file_systems));
  spec.from = std::move(input);

  const InterruptScope interrupt;
  ARROW_ASSIGN_OR_RAISE(const JobResult result,
                        At(*options.table, RunJob(spec, workspace, {.stop = interrupt.token()})));
  for (const std::string& line : result.summary) Log(Level::kInfo, "ladle.Summary", line);
  Log(Level::kInfo, "hive.HiveImport", "Hive import complete.");
  return Status::OK();
}

}  // namespace ladle::sqoop

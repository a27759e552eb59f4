// Opens each kind of end that a JobSpec can name. Each has a source file of its own.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/status.h"
#include "engine/connector.h"
#include "engine/merge_source.h"
#include "jobs/job_spec.h"
#include "jobs/run_job.h"
#include "jobs/start_over.h"
#include "jobs/workspace.h"
#include "sql/origin.h"
#include "values/rules.h"

namespace ladle {

// The rows that a target has, for a job with a merge key.
struct OldRows {
  std::unique_ptr<Source> source;  // Null if it has none. The new rows' keys are then only checked.
  MergeSpec merge;                 // What the target knows of it.
};

class Tasks;

// One try at a job. It outlives its Source and its Sink.
struct Attempt {
  const JobSpec& spec;
  Workspace& workspace;
  Rules rules;
  JobResult result;
  Database* pinned = nullptr;  // As in JobControl.
  std::vector<std::unique_ptr<Database>> databases;
  bool saves_watermark = false;
  std::stop_token stop;
  // Through it an end asks for another attempt. Null where there can be none.
  StartOver* start_over = nullptr;
  // A database that is loaded calls it just before it commits. May be empty.
  std::function<Status()> before_commit;
  // Set as the target is opened, which comes first. Its Sink is then given the merged rows.
  std::optional<OldRows> old_rows;
  // Those of the new rows, once a merge is pinned.
  Schema merged_columns;
  // As `old_rows`. A Hive table has types of its own, even if --direct names it by its directory.
  bool takes_dump = false;
  // Filled as a database is pinned, for a target that is created like it.
  Origin origin;
  int64_t bytes_beside_receipts = 0;  // Set as the target is published.
  // Set by a target that refuses some rows only once it has seen them all. A check calls it last.
  std::function<Result<std::optional<Finding>>()> check_whole;
  Tasks* tasks = nullptr;  // Null unless the splits are to run on a cluster.

  bool WasAsked(StartOver::Asks asks) const {
    return start_over != nullptr && start_over->WasAsked(asks);
  }
};

// The attempt keeps it.
Result<Database*> OpenDatabase(const Login& login, Attempt& attempt);

Result<std::unique_ptr<Source>> Open(const DatabaseInput& input, Attempt& attempt);
Result<std::unique_ptr<Source>> Open(const CrawlSpec& input, Attempt& attempt);
Result<std::unique_ptr<Source>> Open(const dataset::SourceSpec& source, Attempt& attempt);
Result<std::unique_ptr<Source>> Open(const FilesInput& input, Attempt& attempt);
Result<std::unique_ptr<Source>> Open(const HiveInput& input, Attempt& attempt);
Result<std::unique_ptr<Source>> Open(const HiveRows& rows, Attempt& attempt);
Result<std::unique_ptr<Source>> Open(const MergeInput& input, Attempt& attempt);
Result<std::unique_ptr<Source>> Open(const hbase::ScanSpec& scan, Attempt& attempt);
Result<std::unique_ptr<Source>> Open(const sqoop2_files::SourceSpec& source, Attempt& attempt);

// `newer` merged onto `old`, by the column `key`.
std::unique_ptr<Source> MergeOnto(OldRows old, std::unique_ptr<Source> newer, std::string key,
                                  Attempt& attempt);

Result<std::unique_ptr<Sink>> Open(const DatabaseOutput& output, Attempt& attempt);
Result<std::unique_ptr<Sink>> Open(const DatabaseTarget& target, Attempt& attempt);
Result<std::unique_ptr<Sink>> Open(const dataset::TargetSpec& spec, Attempt& attempt);
Result<std::unique_ptr<Sink>> Open(const DirectoryOutput& output, Attempt& attempt);
Result<std::unique_ptr<Sink>> Open(const HiveOutput& output, Attempt& attempt);
Result<std::unique_ptr<Sink>> Open(const HiveTarget& target, Attempt& attempt);
Result<std::unique_ptr<Sink>> Open(const hbase::PutSpec& put, Attempt& attempt);
Result<std::unique_ptr<Sink>> Open(const sqoop2_files::TargetSpec& target, Attempt& attempt);

// The table that an import to `directory` must go through, lest its text be misread there.
Result<std::optional<HiveOutput>> ImportedTableAt(const DirectoryOutput& output,
                                                  const Location& directory,
                                                  const Attempt& attempt);

}  // namespace ladle

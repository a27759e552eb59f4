#include "engine/retyping_sink.h"
#include "files/sqoop2/directory.h"
#include "files/sqoop2/parquet.h"
#include "fs/same_place.h"
#include "fs/settle.h"
#include "jobs/ends.h"
#include "jobs/old_files.h"

namespace ladle {

Result<std::unique_ptr<Source>> Open(const sqoop2_files::SourceSpec& source, Attempt& attempt) {
  const Workspace& workspace = attempt.workspace;
  // The workspace's may have the settings of the job's other link.
  ARROW_ASSIGN_OR_RAISE(FileSystems file_systems, FileSystems::Open(workspace.settings));
  file_systems.Configure(source.configuration);
  ARROW_ASSIGN_OR_RAISE(const Location directory, file_systems.Resolve(source.path));
  if (attempt.result.directory && IsSamePlace(*attempt.result.directory, directory)) {
    return Error(
        "the job writes to {}, which it reads, so its rows would repeat; choose another Output "
        "directory",
        directory.url);
  }
  ARROW_ASSIGN_OR_RAISE(const auto no_commits, HoldCommits(workspace.journal));
  return sqoop2_files::OpenSource(directory, source, workspace.journal, attempt.rules,
                                  attempt.stop);
}

Result<std::unique_ptr<Sink>> Open(const sqoop2_files::TargetSpec& target, Attempt& attempt) {
  ARROW_ASSIGN_OR_RAISE(const Location directory,
                        attempt.workspace.file_systems.Resolve(target.path));
  ARROW_RETURN_NOT_OK(Settle(attempt.workspace.journal, {{directory}}, attempt.stop));
  attempt.result.directory = directory;
  // MySQL's driver takes TINYINT(1) and BIT for booleans.
  const auto as_jdbc = [](const Schema& rows) { return JavaSchema(rows, {.native_types = true}); };
  const bool is_parquet = target.container == sqoop2_files::Container::kParquet;
  const auto admit = [directory, is_parquet, &attempt](const Schema& columns) {
    return JoinKnownColumns(directory, is_parquet ? Format(Parquet()) : SqoopText(), columns,
                            attempt);
  };
  return RetypeRows(sqoop2_files::MakeSink({target, directory, attempt.spec.TableName(),
                                            attempt.WasAsked(sqoop2_files::NeedsExactTimes), admit},
                                           attempt.rules),
                    as_jdbc, attempt.rules);
}

}  // namespace ladle

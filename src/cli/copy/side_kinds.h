// What SetSource() and SetTarget() do for each kind of side. Each kind has a source file of its
// own.
#pragma once

#include <string>

#include "base/status.h"
#include "cli/copy/side.h"

namespace ladle::copy {

Status SetDatabaseSource(const Side& side, const Options& options, JobSpec& job);
Status SetDatabaseTarget(const Side& side, const Options& options, JobSpec& job);

Status SetFilesSource(const Side& side, const Options& options, JobSpec& job);
// After the source has been set.
Status SetFilesTarget(const Side& side, const Options& options, JobSpec& job);

Status SetHiveSource(const Side& side, const Options& options, JobSpec& job);
Status SetHiveTarget(const Side& side, const Options& options, JobSpec& job);

Status SetHBaseSource(const Side& side, const Options& options, JobSpec& job);
Status SetHBaseTarget(const Side& side, const Options& options, JobSpec& job);

// The one name of --table. Empty if there is a --query in its place.
Result<std::string> SourceTable(const Options& options);
// That of --to-table, or else that of --table.
Result<std::string> TargetTable(const Options& options);

}  // namespace ladle::copy

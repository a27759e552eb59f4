// A side of `copy`, `verify` or `crawl`: a URL, a path or -, as an end of a JobSpec.
#pragma once

#include <string>

#include "base/status.h"
#include "cli/copy/options.h"
#include "jobs/job_spec.h"
#include "jobs/workspace.h"
#include "sql/login.h"

namespace ladle::copy {

struct Side {
  enum class Kind { kDatabase, kHive, kHBase, kFiles };
  // Which operand it is, for the variables and options that give its password.
  enum class Place { kFirst, kSecond };

  Kind kind = Kind::kFiles;
  std::string text;   // As typed, so it may hold a password.
  std::string shown;  // For messages and the history.
  Login login;        // Of a database.

  // For RefuseUnused().
  unsigned UseAsSource() const { return kFromDatabase << static_cast<int>(kind); }
  unsigned UseAsTarget() const { return kToDatabase << static_cast<int>(kind); }
};

// Connects to nothing, but may read files and ask for a password.
Result<Side> ParseSide(const std::string& text, Side::Place place, const Options& options);

// For the summary and the history.
std::string Labelled(const Side& side, const std::string& table);

// A job that lacks only its ends.
Result<JobSpec> JobOf(const Options& options);

// These set `job.from` and `job.to`, from the options that concern the side. --table must name
// just one table. A target that is a table is named by --to-table, and otherwise by --table.
Status SetSource(const Side& side, const Options& options, Workspace& workspace, JobSpec& job);
Status SetTarget(const Side& side, const Options& options, Workspace& workspace, JobSpec& job);

}  // namespace ladle::copy

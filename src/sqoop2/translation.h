// From links and jobs to what the engine takes. The links have their secrets.
#pragma once

#include "base/status.h"
#include "fs/hadoop_configuration.h"
#include "jobs/job_spec.h"
#include "sql/login.h"
#include "sqoop2/model.h"

namespace ladle::sqoop2 {

// Of a JDBC link.
Login LoginOf(const Link& link);
// Of an HDFS link: its directory's files, then its URI, then its overrides.
Result<Properties> ConfigurationOf(const Link& link);

// An output directory is resolved by the workspace, which must have its link's configuration.
Result<JobSpec> SpecOf(const Job& job, const Link& from, const Link& to);

// For a preview: only `from` is set, and it is not incremental. `forms` are a job's FROM forms.
// With no Sink's columns, a directory gives those of its Parquet files, or else one column of
// lines.
Result<JobSpec> PreviewSpecOf(const Link& link, const Forms& forms);

}  // namespace ladle::sqoop2

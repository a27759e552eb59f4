// The files that a directory holds, when more are appended to them or merged onto them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/status.h"
#include "engine/retyping_sink.h"
#include "files/directory.h"
#include "jobs/ends.h"

namespace ladle {

// Has `target` refuse rows that do not go with its files. If the job merges onto those, this sets
// `attempt.old_rows`, makes `target` replace them, and moves `retypes` into the merge.
Status JoinOldFiles(DirectoryTarget& target, std::vector<Retype>& retypes, Attempt& attempt);

// For an append that does not look into the files: refuses columns other than those that the last
// one had. The step remembers these, and follows those that publish the files.
Result<Step> JoinKnownColumns(const Location& directory, const Format& format,
                              const Schema& columns, const Attempt& attempt);

// Types in which every field of Sqoop's text is written again as it was read.
Schema AsWritten(Schema columns);

// Reads files that will be written again, and so lets no allowance change a value.
std::unique_ptr<Source> MakeExactSource(const std::vector<DataFile>& files, Format format,
                                        Rules rules);

// For a merge that knows dates and times only as numbers, and so cannot move real Sqoop's to UTC.
Status CheckMillisAreUtc(std::span<const DataFile> files, const Format& format,
                         const TimeZone& zone);

// For rows that will lie beside `old`, with their milliseconds in UTC.
Status CheckSameClock(const DataFile& old, const Rules& rules);

// Refuses a file that was cut short to nothing. `format` is the one that is expected.
Status CheckNoneEmptied(const std::vector<DataFile>& files, const Format& format);

// Says how `files` differ from ones that have `format` and the stored `columns`, if they do.
Status CheckAlike(std::span<const DataFile> files, const Format& format,
                  const std::optional<Schema>& columns);

}  // namespace ladle

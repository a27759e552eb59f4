#include "jobs/merge_input.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"
#include "engine/scratch_file.h"
#include "engine/unique_key_source.h"
#include "files/description.h"
#include "files/input_paths.h"
#include "files/java_names.h"
#include "jobs/ends.h"
#include "jobs/mended_input.h"
#include "jobs/old_files.h"
#include "values/fixed_reading.h"

namespace ladle {
namespace {

struct Side {
  Location place;
  std::vector<DataFile> files;
};

// The old files, and the new.
Result<std::array<Side, 2>> FindSides(const MergeInput& input, const Workspace& workspace) {
  ARROW_ASSIGN_OR_RAISE(const auto no_commits, HoldCommits(workspace.journal));
  const FixedReading fixed;
  std::array<Side, 2> sides;
  for (size_t i = 0; const std::string& path : {input.old_path, input.new_path}) {
    Side& side = sides[i++];
    ARROW_ASSIGN_OR_RAISE(side.place, workspace.file_systems.Resolve(path));
    ARROW_ASSIGN_OR_RAISE(side.files,
                          FindInputFiles(side.place, /*recursive=*/false, workspace.journal));
    ARROW_RETURN_NOT_OK(CheckNoneEmptied(side.files, input.format));
  }
  return sides;
}

}  // namespace

Result<MergeInput> PlanMerge(MergeInput input, Workspace& workspace) {
  ARROW_ASSIGN_OR_RAISE(const auto sides, FindSides(input, workspace));
  for (const Side& side : sides) {
    const auto first = std::ranges::find_if(side.files, &DataFile::size);
    if (first == side.files.end()) continue;
    ARROW_ASSIGN_OR_RAISE(Description description, DescribeFile(*first, input.format));
    input.format = std::move(description.format);
    if (description.columns) input.columns = *std::move(description.columns);
    break;
  }
  if (std::holds_alternative<SqoopText>(input.format)) input.columns = AsWritten(input.columns);
  if (!FindColumn(input.columns, input.key) && FindColumn(input.columns, SqoopFieldName(input.key)))
    input.key = SqoopFieldName(input.key);
  return input;
}

Result<std::unique_ptr<Source>> Open(const MergeInput& input, Attempt& attempt) {
  ARROW_ASSIGN_OR_RAISE(const auto sides, FindSides(input, attempt.workspace));
  const auto& [older, newer] = sides;
  for (const Side& side : sides) {
    ARROW_RETURN_NOT_OK(CheckMillisAreUtc(side.files, input.format, attempt.rules.zone));
    const Status alike = CheckAlike(side.files, input.format, input.columns);
    if (alike.ok()) continue;
    return Error("the files of {} do not go with the first of {}: {}", side.place.url,
                 older.place.url, alike.message());
  }
  OldRows old = {
      MakeExactSource(older.files, input.format, attempt.rules),
      {.old_name = older.place.url, .new_name = newer.place.url, .new_columns = input.columns}};
  std::unique_ptr<Source> rows = MakeExactSource(newer.files, input.format, attempt.rules);
  if (attempt.spec.running.mended_rows_file) {
    ARROW_ASSIGN_OR_RAISE(rows, OpenMendedRows(attempt));
  }
  return MergeOnto(std::move(old), std::move(rows), input.key, attempt);
}

std::unique_ptr<Source> MergeOnto(OldRows old, std::unique_ptr<Source> newer, std::string key,
                                  Attempt& attempt) {
  MergeSpec& merge = old.merge;
  merge.key = std::move(key);
  if (const auto& mended = attempt.spec.running.mended_rows_file) merge.new_name = *mended;
  if (merge.new_name.empty()) {
    const std::string table = attempt.spec.TableName();
    merge.new_name = table.empty() ? "the query" : "table " + table;
  }
  merge.scratch = ScratchFolder(attempt.workspace.settings.home);
  if (old.source == nullptr) return MakeUniqueKeySource(std::move(newer), std::move(merge));
  merge.new_rows = &attempt.result.new_rows;
  merge.new_schema = &attempt.merged_columns;
  return MakeMergeSource(std::move(old.source), std::move(newer), std::move(merge), attempt.rules);
}

}  // namespace ladle

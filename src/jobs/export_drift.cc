#include "jobs/export_drift.h"

#include <algorithm>

#include "engine/drift.h"
#include "files/description.h"
#include "files/input_paths.h"
#include "files/java_names.h"

namespace ladle {
namespace {

// Each file must have all that any has, since a column with no field stops an export.
Result<Schema> ColumnsOf(const FilesInput& input, const Attempt& attempt) {
  const Workspace& workspace = attempt.workspace;
  ARROW_ASSIGN_OR_RAISE(const Location place, workspace.file_systems.Resolve(input.path));
  ARROW_ASSIGN_OR_RAISE(const auto no_commits, HoldCommits(workspace.journal));
  ARROW_ASSIGN_OR_RAISE(auto files,
                        FindInputFiles(place, input.recursive, workspace.journal, attempt.stop));
  std::erase_if(files, [](const DataFile& file) { return file.size == 0; });
  Schema first;
  for (const DataFile& file : files) {
    ARROW_ASSIGN_OR_RAISE(Description description, DescribeAnyFile(file, SqoopText()));
    const auto* orc = std::get_if<Orc>(&description.format);
    if (!description.columns || (orc != nullptr && orc->by_position)) {
      return Error(
          "{} does not name its columns, so --evolve cannot tell which are new; export its Hive "
          "table with --hcatalog-table, or alter the table yourself",
          file.location.url);
    }
    if (first.empty()) first = *description.columns;
    if (const Drift drift(*description.columns, first);
        !drift.added().empty() || drift.has_missing()) {
      return Error("{} and {} have other columns; export each kind by itself, with a glob",
                   files[0].location.url, file.location.url);
    }
  }
  return first;
}

Result<Schema> SourcesColumns(Attempt& attempt) {
  const auto& from = attempt.spec.from;
  if (const auto* files = std::get_if<FilesInput>(&from)) return ColumnsOf(*files, attempt);
  ARROW_ASSIGN_OR_RAISE(const auto table, Open(std::get<HiveInput>(from), attempt));
  ARROW_ASSIGN_OR_RAISE(const auto snapshot, table->Pin({.stop = attempt.stop}));
  return snapshot->schema();
}

}  // namespace

Result<LoadSpec> WithGainedColumns(LoadSpec load, Database& database, Attempt& attempt) {
  if (load.calls || load.staging)
    return Error("--evolve alters one table; drop it, or {}",
                 load.calls ? "--call" : "--staging-table");
  // Their own export has added the columns.
  if (attempt.spec.running.mended_rows_file) return load;
  ARROW_ASSIGN_OR_RAISE(Schema source, SourcesColumns(attempt));
  if (source.empty()) return load;
  // What is said of these columns would be said of some that are not loaded.
  const Rules quiet = {.allowed = attempt.rules.allowed, .zone = attempt.rules.zone};
  ARROW_ASSIGN_OR_RAISE(
      const std::optional<Schema> declared,
      database.MakeSink(LoadSpec{.table = load.table}, quiet)->DeclaredSchema(attempt.stop));
  Schema table = *declared;
  for (const Column& column : table) {
    const std::optional<size_t> field = FindColumn(source, SqoopFieldName(column.name));
    if (field && !FindColumn(source, column.name)) source[*field].name = column.name;
  }
  if (!load.columns.empty()) {
    Schema listed;
    for (const std::string& name : load.columns) listed.push_back({.name = name});
    for (Schema* columns : {&source, &table})
      std::erase_if(*columns, [&](const Column& one) { return !FindColumn(listed, one.name); });
    for (const std::string& name : load.columns) {
      if (!FindColumn(source, name)) return Error("--columns: the source has no column {}", name);
    }
  }
  const Drift drift(source, table);
  ARROW_RETURN_NOT_OK(drift.CheckEvolvable("table " + load.table.name, /*needs_all=*/false));
  if (drift.added().empty()) return load;
  if (table.empty()) return Error("table {} has none of the --columns", load.table.name);
  for (const size_t index : drift.added()) load.gained.push_back(source[index]);
  load.columns.clear();
  for (const Schema* columns : {&table, &load.gained}) {
    for (const Column& column : *columns) load.columns.push_back(column.name);
  }
  return load;
}

}  // namespace ladle

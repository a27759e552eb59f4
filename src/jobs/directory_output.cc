#include <ranges>

#include "engine/retyping_sink.h"
#include "files/directory.h"
#include "fs/settle.h"
#include "jobs/bad_rows_file.h"
#include "jobs/databases.h"
#include "jobs/ends.h"
#include "jobs/old_files.h"

namespace ladle {
namespace {

Retype AvroTypes(const JobSpec& spec) {
  const auto* input = std::get_if<DatabaseInput>(&spec.from);
  const bool text_is_long = input != nullptr && TextIsLong(input->login);
  return [&spec, text_is_long](const Schema& rows) {
    return JdbcSchema(rows, spec.typing, text_is_long);
  };
}

}  // namespace

Result<std::unique_ptr<Sink>> Open(const DirectoryOutput& output, Attempt& attempt) {
  const FileSystems& file_systems = attempt.workspace.file_systems;
  ARROW_ASSIGN_OR_RAISE(const Location directory, file_systems.Resolve(output.path));
  if (output.replace) ARROW_RETURN_NOT_OK(file_systems.CheckRemovable(directory));
  ARROW_RETURN_NOT_OK(KeepBadRowsOutOf(directory.url, attempt));
  ARROW_RETURN_NOT_OK(Settle(attempt.workspace.journal, {{directory}}, attempt.stop));
  ARROW_ASSIGN_OR_RAISE(const auto info, directory.Stat());
  attempt.result.directory = directory;
  attempt.result.replaced = info.exists();
  ARROW_ASSIGN_OR_RAISE(const auto table, ImportedTableAt(output, directory, attempt));
  if (table) return Open(*table, attempt);
  if (attempt.spec.running.evolve) {
    return Error(
        "--evolve adds columns to a table, and {} is only a directory; drop it, or import into "
        "Hive with --hive-import or --hcatalog-table",
        directory.url);
  }
  attempt.takes_dump = true;

  std::vector<Retype> retypes;
  const auto retype = [&](Result<Schema> (*types)(const Schema&, const Typing&)) {
    retypes.emplace_back(
        [types, &typing = attempt.spec.typing](const Schema& rows) { return types(rows, typing); });
  };
  if (std::holds_alternative<Avro>(output.format)) {
    retypes.push_back(AvroTypes(attempt.spec));
  } else {
    retype(JavaSchema);
  }
  if (std::holds_alternative<Parquet>(output.format)) retype(ParquetSchema);

  DirectoryTarget target;
  static_cast<DirectoryOptions&>(target) = output;
  target.directory = directory;
  target.is_merged = std::holds_alternative<MergeInput>(attempt.spec.from);
  target.is_kite_dataset = std::holds_alternative<Parquet>(output.format) &&
                           !attempt.spec.typing.native_decimals &&
                           !attempt.spec.typing.native_types;
  if (!output.replace && (output.append || attempt.spec.Incremental() != nullptr))
    ARROW_RETURN_NOT_OK(JoinOldFiles(target, retypes, attempt));
  std::unique_ptr<Sink> sink = MakeDirectorySink(std::move(target), attempt.rules);
  for (const Retype& each : std::views::reverse(retypes))
    sink = RetypeRows(std::move(sink), each, attempt.rules);
  return sink;
}

}  // namespace ladle

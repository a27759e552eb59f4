#include "cli/sqoop/codegen.h"

#include <algorithm>
#include <filesystem>

#include "base/interrupt.h"
#include "base/local_file.h"
#include "cli/sqoop/hive_script.h"
#include "cli/sqoop/import_flags.h"
#include "cli/sqoop/java_class.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/login_flags.h"
#include "cli/sqoop/record_class.h"
#include "cli/sqoop/text_flags.h"
#include "cli/sqoop/tools.h"
#include "fs/whole_file.h"
#include "jobs/run_job.h"

namespace ladle::sqoop {
namespace {

constexpr std::string_view kLogger = "orm.CompilationManager";

Result<Location> JarPath(const std::string& text, const Options& options,
                         const Workspace& workspace) {
  // Tables of one name in two databases must not share a file.
  const std::string own_folder =
      workspace.settings.home / "compile" / fmt::format("{:016x}", std::hash<std::string>()(text));
  ARROW_ASSIGN_OR_RAISE(const Location folder,
                        workspace.file_systems.ResolveLocal(options.bindir.value_or(own_folder)));
  std::string name = options.class_name.value_or(options.table.value_or("QueryResult"));
  std::ranges::replace(name, '/', '_');
  return folder.Child(name + ".jar");
}

Status Write(const Location& jar, const std::string& text) {
  ARROW_RETURN_NOT_OK(jar.Parent().MakeDirectory());
  ARROW_RETURN_NOT_OK(ReplaceWhole(jar, text));
  Log(Level::kInfo, kLogger, "Writing jar file: " + jar.path);
  return Status::OK();
}

Status WriteHiveScript(const Schema& columns, const Typing& typing, const Options& options,
                       const Workspace& workspace) {
  ARROW_ASSIGN_OR_RAISE(const std::string script, HiveScript(columns, typing, options));
  ARROW_ASSIGN_OR_RAISE(const Location folder,
                        workspace.file_systems.ResolveLocal(options.outdir.value_or(".")));
  std::string name = options.hive_table.value_or(options.table.value_or(""));
  std::ranges::replace(name, '/', '_');
  const Location file = folder.Child(name + ".q");
  ARROW_RETURN_NOT_OK(folder.MakeDirectory());
  ARROW_RETURN_NOT_OK(ReplaceWhole(file, script));
  Log(Level::kInfo, "ladle.Summary",
      "The statement that creates the Hive table is in " + file.path);
  return Status::OK();
}

}  // namespace

void LeaveRecordClass(const Schema& columns, const Typing& typing, const Options& options,
                      const Workspace& workspace) {
  if (!options.bindir || options.jar_file) return;
  // The columns of a merge have been mapped already, and perhaps renamed.
  const std::string text = RecordClassText(JavaSchema(columns, typing).ValueOr(columns), options);
  const Result<Location> jar = JarPath(text, options, workspace);
  // Other programs may need the real one.
  if (jar.ok() && IsJar(ReadSmallFile(jar->path).ValueOr(""))) return;
  const Status status = jar.ok() ? Write(*jar, text) : jar.status();
  if (!status.ok()) Log(Level::kWarning, kLogger, "No file for --jar-file: " + status.message());
}

Status Codegen(const Options& options, Workspace& workspace) {
  if (!options.table && !options.query)
    return Error("--table or --query is required for code generation");
  if (options.dry_run || options.check)
    return Error("--dry-run and --check are for import and export; codegen reads no rows");
  // Of an import's flags, only these choose its columns.
  Options reading = {.num_mappers = "1", .target_dir = "unused", .extra = options.extra};
  for (const auto field : {&Options::table, &Options::query, &Options::columns,
                           &Options::native_types, &Options::map_column_java}) {
    reading.*field = options.*field;
  }
  ARROW_ASSIGN_OR_RAISE(JobSpec spec, ImportJob(reading));
  ARROW_ASSIGN_OR_RAISE(std::get<DatabaseInput>(spec.from).login,
                        LoginOf(options, workspace.file_systems));
  ARROW_RETURN_NOT_OK(InputText(options));
  const InterruptScope interrupt;
  ARROW_ASSIGN_OR_RAISE(const Schema own, DescribeInput(spec, workspace, interrupt.token()));
  ARROW_ASSIGN_OR_RAISE(const Schema columns, JavaSchema(own, spec.typing));
  const std::string text = RecordClassText(columns, options);
  ARROW_ASSIGN_OR_RAISE(const Location jar, JarPath(text, options, workspace));
  if (options.hive_import)
    ARROW_RETURN_NOT_OK(WriteHiveScript(own, spec.typing, options, workspace));
  ARROW_RETURN_NOT_OK(Write(jar, text));
  Log(Level::kInfo, "ladle.Summary",
      "Ladle needs no generated Java, and wrote none. That file has the columns and the "
      "delimiters, for --jar-file.");
  return Status::OK();
}

}  // namespace ladle::sqoop

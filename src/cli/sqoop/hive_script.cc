#include "cli/sqoop/hive_script.h"

#include "cli/sqoop/directory_flags.h"
#include "cli/sqoop/hive_flags.h"
#include "hive/catalog/creation_text.h"
#include "jobs/hive_definition.h"

namespace ladle::sqoop {

Result<std::string> HiveScript(const Schema& columns, const Typing& typing,
                               const Options& options) {
  ARROW_ASSIGN_OR_RAISE(HiveOutput output, HiveDefinitionOf(options));
  Options for_files = options;
  for_files.target_dir = "unused";
  ARROW_ASSIGN_OR_RAISE(output.files, DirectoryOf(for_files));
  Summary unused;
  ARROW_ASSIGN_OR_RAISE(hive::CreateTable table, DefineHiveTable(columns, output, typing, unused));
  // With no database named, it goes into the one that the script is run in.
  const bool has_database = options.hive_database || output.table.database != "default";
  table.name = {.database = has_database ? output.table.database : "", .table = output.table.name};
  table.if_not_exists = !options.create_hive_table;
  ARROW_ASSIGN_OR_RAISE(const std::string script, hive::CreationText(table));
  return script + ";\n";
}

}  // namespace ladle::sqoop

#include "cli/sqoop/import_flags.h"

#include "cli/sqoop/direct_flags.h"
#include "cli/sqoop/directory_flags.h"
#include "cli/sqoop/hbase_flags.h"
#include "cli/sqoop/hive_flags.h"
#include "cli/sqoop/increment_flags.h"
#include "cli/sqoop/job_flags.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/login_flags.h"
#include "cli/sqoop/option_values.h"
#include "cli/sqoop/validation_flags.h"

namespace ladle::sqoop {
namespace {

Status CheckImport(const Options& options, int mappers) {
  if (!options.table && !options.query) return Error("--table or --query is required for import");
  if (options.table && options.query) return Error("Cannot specify --query and --table together");
  if (options.table == "") return Error("--table is empty; is a variable of the script unset?");
  if (options.target_dir && options.warehouse_dir)
    return Error("--target-dir with --warehouse-dir are incompatible options");
  if (options.autoreset_to_one_mapper && options.split_by && !options.direct) {
    return Error("--autoreset-to-one-mapper and --split-by cannot be used together");
  }
  if (!options.query) return Status::OK();
  if (!options.target_dir && !UsesHive(options) && !options.hbase_table)
    return Error("Must specify destination with --target-dir");
  if (mappers > 1 && !options.split_by) {
    return Error(
        "When importing query results in parallel, you must specify --split-by; or use -m 1");
  }
  if (options.where || options.columns) {
    return Error("--{} cannot be used with --query; put the filter and the columns in the query",
                 options.where ? "where" : "columns");
  }
  if (options.query->find("$CONDITIONS") == std::string::npos) {
    return Error(
        "Query must contain '$CONDITIONS' in WHERE clause; inside double quotes, write "
        "\\$CONDITIONS");
  }
  return Status::OK();
}

Result<ReadSpec> ReadSpecOf(const Options& options) {
  ReadSpec read = {.split_by = options.split_by.value_or(""),
                   .boundary_query = options.boundary_query.value_or(""),
                   .one_split_without_key = options.autoreset_to_one_mapper.has_value()};
  if (options.query) {
    if (!options.extra.empty()) {
      Log(Level::kWarning, "tool.ImportTool",
          "As in Sqoop, the words after -- have no effect on a --query; name the schema in it.");
    }
    if (options.split_limit) {
      Log(Level::kWarning, "tool.ImportTool",
          "--split-limit adds no files to a --query, which is read in one piece.");
    }
    read.input = QueryInput{*options.query};
    return read;
  }
  TableInput input = {.table = {.name = *options.table}, .where = options.where.value_or("")};
  ARROW_ASSIGN_OR_RAISE(input.table.schema, SchemaOf(options));
  ARROW_ASSIGN_OR_RAISE(input.columns, NameList("columns", options.columns));
  ARROW_ASSIGN_OR_RAISE(input.split_limit, WholeNumber("split-limit", options.split_limit));
  read.input = std::move(input);
  return read;
}

}  // namespace

Result<JobSpec> ImportJob(const Options& options) {
  ARROW_ASSIGN_OR_RAISE(JobSpec spec, CommonJob(options));
  ARROW_RETURN_NOT_OK(CheckImport(options, spec.splits));
  ARROW_ASSIGN_OR_RAISE(ReadSpec read, ReadSpecOf(options));
  spec.from = DatabaseInput{.read = std::move(read)};
  ARROW_RETURN_NOT_OK(AddIncrement(options, spec));
  ARROW_RETURN_NOT_OK(CheckHiveFlags(options));
  ARROW_RETURN_NOT_OK(CheckHBaseFlags(options));
  if (options.hbase_table) {
    ARROW_RETURN_NOT_OK(SetHBaseOutput(options, spec));
  } else {
    ARROW_RETURN_NOT_OK(UsesHive(options) ? HiveOutputOf(options).Value(&spec.to)
                                          : DirectoryOf(options).Value(&spec.to));
  }
  ARROW_ASSIGN_OR_RAISE(spec.validation, ValidationOf(options));
  ARROW_RETURN_NOT_OK(ApplyDirectImport(options, spec));
  return spec;
}

}  // namespace ladle::sqoop

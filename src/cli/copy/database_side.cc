#include "cli/copy/side_kinds.h"
#include "cli/sqoop/option_values.h"
#include "sql/lookup.h"

namespace ladle::copy {

using sqoop::NameList;

Status SetDatabaseSource(const Side& side, const Options& options, JobSpec& job) {
  ARROW_ASSIGN_OR_RAISE(std::string name, SourceTable(options));
  ReadSpec read = {.faithful = true};
  ARROW_ASSIGN_OR_RAISE(read.columns_as_text, NameList("as-text", options.as_text));
  if (options.query) {
    read.input = QueryInput{*options.query};
  } else {
    TableInput input = {.table = {.name = std::move(name)}, .where = options.where.value_or("")};
    if (options.is_one_of_several) input.table = WithSchema(input.table);
    ARROW_ASSIGN_OR_RAISE(input.columns, NameList("columns", options.columns));
    read.input = std::move(input);
  }
  job.from = DatabaseInput{side.login, std::move(read)};
  return Status::OK();
}

Status SetDatabaseTarget(const Side& side, const Options& options, JobSpec& job) {
  DatabaseTarget target = {.login = side.login};
  target.login.may_create = true;
  ARROW_ASSIGN_OR_RAISE(target.table.name.name, TargetTable(options));
  ARROW_ASSIGN_OR_RAISE(target.table.mode, ModeOf(options));
  ARROW_ASSIGN_OR_RAISE(target.table.key, NameList("key", options.key));
  job.to = std::move(target);
  return Status::OK();
}

}  // namespace ladle::copy

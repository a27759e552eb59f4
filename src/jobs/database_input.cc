#include "jobs/databases.h"
#include "jobs/ends.h"
#include "jobs/tasks/tasks.h"

namespace ladle {

Result<Database*> OpenDatabase(const Login& login, Attempt& attempt) {
  ARROW_ASSIGN_OR_RAISE(std::unique_ptr<Database> database, OpenDatabase(login));
  if (attempt.tasks != nullptr) database = attempt.tasks->Lodging(std::move(database), login);
  return attempt.databases.emplace_back(std::move(database)).get();
}

Result<std::unique_ptr<Source>> Open(const DatabaseInput& input, Attempt& attempt) {
  ReadSpec read = input.read;
  const bool puts = std::holds_alternative<hbase::PutSpec>(attempt.spec.to);
  for (const auto& [column, kind] : attempt.spec.typing.mapped) {
    if (kind == Kind::kString) read.columns_as_text.push_back(column);
  }
  if (auto* table = std::get_if<TableInput>(&read.input); table != nullptr && !attempt.takes_dump)
    table->dump.reset();
  if (read.incremental) {
    read.incremental->is_saved = attempt.saves_watermark;
    read.incremental->merges = puts ? read.incremental->will_merge
                                    : attempt.old_rows && !attempt.old_rows->merge.only_adds;
  }
  if (puts || std::holds_alternative<DatabaseTarget>(attempt.spec.to))
    read.origin = &attempt.origin;
  if (attempt.pinned != nullptr) return attempt.pinned->MakeSource(std::move(read), attempt.rules);
  ARROW_ASSIGN_OR_RAISE(Database * database, OpenDatabase(input.login, attempt));
  return database->MakeSource(std::move(read), attempt.rules);
}

Result<Schema> DescribeInput(const JobSpec& spec, Workspace& workspace, std::stop_token stop) {
  Attempt attempt = {.spec = spec, .workspace = workspace};
  ARROW_ASSIGN_OR_RAISE(const auto source, Open(std::get<DatabaseInput>(spec.from), attempt));
  ARROW_ASSIGN_OR_RAISE(const auto snapshot, source->Pin({.stop = std::move(stop)}));
  return snapshot->schema();
}

}  // namespace ladle

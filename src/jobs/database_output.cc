#include "engine/matching_sink.h"
#include "engine/retyping_sink.h"
#include "jobs/databases.h"
#include "jobs/ends.h"
#include "jobs/export_drift.h"

namespace ladle {

Result<std::unique_ptr<Sink>> Open(const DatabaseOutput& output, Attempt& attempt) {
  ARROW_RETURN_NOT_OK(OpenDatabase(output.login, attempt));
  LoadSpec table = output.load;
  if (attempt.spec.running.resume)
    table.before_commit = [&attempt](Connection& /*connection*/) {
      return attempt.before_commit();
    };
  if (output.by_name) {
    const auto load = [&database = *attempt.databases.back(), table,
                       &rules = attempt.rules](const std::vector<std::string>& columns) {
      LoadSpec spec = table;
      spec.columns = columns;
      return database.MakeSink(std::move(spec), rules);
    };
    return MatchByName(load, output.load.columns, attempt.rules.summary);
  }
  // Sqoop's doubles would only round what the file says exactly.
  Typing typing = attempt.spec.typing;
  typing.native_types = true;
  Database& database = *attempt.databases.back();
  if (attempt.spec.running.evolve) {
    ARROW_ASSIGN_OR_RAISE(table, WithGainedColumns(std::move(table), database, attempt));
  }
  return RetypeDeclaration(database.MakeSink(std::move(table), attempt.rules),
                           [typing](const Schema& schema) { return JavaSchema(schema, typing); });
}

Result<std::unique_ptr<Sink>> Open(const DatabaseTarget& target, Attempt& attempt) {
  ARROW_RETURN_NOT_OK(OpenDatabase(target.login, attempt));
  TargetSpec table = target.table;
  table.writers = attempt.spec.splits;
  table.before_commit = attempt.before_commit;
  const Running& running = attempt.spec.running;
  if (running.takes_checksums || running.max_bad_rows > 0 ||
      (running.max_rate && running.max_rate->unit == Rate::Unit::kBytes))
    attempt.origin.may_be_verbatim = false;
  table.evolves = attempt.spec.running.evolve;
  return attempt.databases.back()->MakeSink(std::move(table), attempt.origin, attempt.rules);
}

}  // namespace ladle

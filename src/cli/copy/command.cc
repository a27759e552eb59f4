// `ladle copy FROM TO`.
#include <set>

#include <fmt/ranges.h>

#include "base/interrupt.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/copy/side.h"
#include "cli/copy/table_names.h"
#include "cli/copy/transfer.h"
#include "jobs/databases.h"
#include "jobs/resume/kept_runs.h"
#include "jobs/spark/spark.h"

namespace ladle::copy {
namespace {

constexpr Command kCopy = {
    .name = "copy",
    .operands = "FROM TO",
    .about =
        "Copies rows, all or none, and creates the target if it is missing. Each side is one of\n"
        "  postgresql://USER@HOST/DATABASE  mysql://USER@HOST/DATABASE  sqlite:FILE\n"
        "  jdbc:...  odbc:...  hive:DATABASE  hbase://HOST:PORT\n"
        "  a path, a file system's URL, or - for standard input or output",
    .uses = kFromAny | kToAny};

struct Sides {
  Side from;
  Side to;
};

Status CopyOne(const Sides& sides, Options options, Workspace& workspace,
               const JobControl& control) {
  ARROW_ASSIGN_OR_RAISE(JobSpec job, JobOf(options));
  ARROW_RETURN_NOT_OK(SetSource(sides.from, options, workspace, job));
  if (!options.to_table && !UrlNamesTable(sides.to))
    options.to_table = UsualName(sides.from, options, job);
  ARROW_RETURN_NOT_OK(SetTarget(sides.to, options, workspace, job));
  const std::string table = options.tables.empty() ? "" : options.tables[0];
  const RunLabel label = {.tool = std::string(kCopy.name),
                          .source = options.query ? sides.from.shown + " " + *options.query
                                                  : Labelled(sides.from, table),
                          .target = Labelled(sides.to, options.to_table.value_or(table))};
  return RunTransfer(job, label, options, workspace, control);
}

// A target may find its table in any letter case, or take a dot for a schema's.
Status CheckNames(const std::vector<std::string>& names) {
  std::set<std::string> taken;
  for (const std::string& name : names) {
    if (name.find_first_of("./") == name.npos && taken.insert(ToLower(name)).second) continue;
    return Error(
        "the name of table {} could mean another in the target; copy it by itself, with --to-table",
        Shown(name));
  }
  return Status::OK();
}

// One after the other, from one snapshot. Each is published by itself.
Status CopySeveral(const Sides& sides, Options options, Workspace& workspace,
                   const std::stop_token& stop) {
  if (sides.from.kind != Side::Kind::kDatabase)
    return Error("several tables can be copied only from a database; copy them one by one");
  if (options.to_table || options.query)
    return Error("--to-table and --query are for one table, and --table names several");
  if (sides.to.text == "-")
    return Error("standard output takes one table, and --table names several");
  ARROW_ASSIGN_OR_RAISE(AllTablesSpec spec, WantedTables(options));
  if (sides.from.text == sides.to.text && spec.schema.empty())
    return Error("each table would be copied onto itself; name another database as the target");
  ARROW_ASSIGN_OR_RAISE(const JobSpec any, JobOf(options));
  spec.connections = any.splits;
  ARROW_ASSIGN_OR_RAISE(
      const auto cluster,
      spark::ChooseCluster(any.running.spark_master, workspace.settings, stop, any.splits));
  const Rules rules;
  ARROW_ASSIGN_OR_RAISE(const auto database, OpenDatabase(sides.from.login));
  ARROW_ASSIGN_OR_RAISE(const PinnedTables pinned, database->PinAll(spec, rules, stop));
  ARROW_RETURN_NOT_OK(CheckNames(pinned.names));
  for (const std::string& line : rules.summary->TakeLines()) {
    if (!options.quiet) fmt::println(stderr, "{}", line);
  }

  options.is_one_of_several = true;
  const JobControl control = {.stop = stop,
                              .pinned = pinned.database.get(),
                              .cluster = cluster.get(),
                              .series = NewRunId()};
  std::vector<std::string> failed;
  for (const std::string& name : pinned.names) {
    options.tables = {spec.schema.empty() ? name : spec.schema + "." + name};
    options.to_table = name;
    const Status status = At(name, CopyOne(sides, options, workspace, control));
    if (status.IsCancelled()) return status;
    if (status.ok()) continue;
    fmt::println(stderr, "ladle copy: {}", status.message());
    failed.push_back(name);
  }
  Status outcome = failed.empty()
                       ? Status::OK()
                       : Error("{} of {} tables failed, and are as they were: {}", failed.size(),
                               pinned.names.size(), fmt::join(failed, ", "));
  if (!options.resume) return outcome;
  ARROW_ASSIGN_OR_RAISE(const WriteMode mode, ModeOf(options));
  const bool replaces = mode == WriteMode::kReplace || mode == WriteMode::kUpsert;
  return outcome & KeptRuns(*workspace.store).EndSeries(control.series, outcome, replaces);
}

Status Copy(const Options& options, Workspace& workspace) {
  Sides sides;
  ARROW_ASSIGN_OR_RAISE(sides.from, ParseSide(options.operands[0], Side::Place::kFirst, options));
  ARROW_ASSIGN_OR_RAISE(sides.to, ParseSide(options.operands[1], Side::Place::kSecond, options));
  ARROW_RETURN_NOT_OK(RefuseUnused(options, sides.from.UseAsSource() | sides.to.UseAsTarget()));
  const InterruptScope interrupt;
  if (!NamesSeveralTables(options))
    return CopyOne(sides, options, workspace, {.stop = interrupt.token()});
  const std::string tables = fmt::format("{}", fmt::join(options.tables, ","));
  const RunLabel label = {.tool = std::string(kCopy.name),
                          .source = Labelled(sides.from, tables),
                          .target = Labelled(sides.to, "")};
  return RunAsOne(label, options, workspace,
                  [&] { return CopySeveral(sides, options, workspace, interrupt.token()); });
}

}  // namespace
}  // namespace ladle::copy

namespace ladle {

int CopyCommand(Arguments arguments) {
  return copy::RunCommand(copy::kCopy, arguments, copy::Copy);
}

}  // namespace ladle

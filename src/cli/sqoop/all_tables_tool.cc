// import-all-tables: the import of each table, a few at a time, from one snapshot.
#include <algorithm>
#include <atomic>
#include <future>
#include <set>
#include <thread>

#include <fmt/ranges.h>

#include "base/interrupt.h"
#include "base/strings.h"
#include "cli/sqoop/import_flags.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/login_flags.h"
#include "cli/sqoop/occasion.h"
#include "cli/sqoop/progress_report.h"
#include "jobs/databases.h"
#include "jobs/resume/kept_runs.h"
#include "jobs/spark/spark.h"

namespace ladle::sqoop {
namespace {

constexpr std::string_view kLogger = "tool.ImportAllTablesTool";
constexpr std::chrono::milliseconds kProgressInterval(200);
// Small tables wait for the disk, which serves several as fast as one. A large one takes all the
// connections by itself.
constexpr int kMostTablesAtOnce = 4;

struct Outcome {
  Status status;
  std::string log;
};

struct TableImport {
  std::string name;
  Status refusal;
  std::atomic<int64_t> rows = 0;  // So far.
  std::promise<Outcome> outcome;
};

// Without what has been seen to once for all tables: the login, and a wrong -m.
Options OptionsForEach(Options options, const AllTablesSpec& spec) {
  ForgetPassword(options);
  options.connection_param_file.reset();
  options.num_mappers = std::to_string(spec.connections);
  return options;
}

// Sqoop does not trim them, and so imports the b of "a, b".
std::vector<std::string> Excluded(const Options& options) {
  std::vector<std::string> names;
  const std::string typed = options.exclude_tables.value_or("");
  for (const std::string_view name : SplitOn(typed, ',')) {
    names.emplace_back(name);
    if (Trim(name) != name) names.emplace_back(Trim(name));
  }
  return names;
}

void ReportExcluded(const AllTablesSpec& spec, const PinnedTables& pinned) {
  for (const std::string& name : pinned.skipped) fmt::println("Skipping table: {}", name);
  for (const std::string& name : spec.excluded) {
    if (name.empty() || Trim(name) != name || std::ranges::count(pinned.skipped, name) > 0)
      continue;
    const std::optional<std::string> nearest = Nearest(name, pinned.names);
    Log(Level::kWarning, kLogger,
        fmt::format("--exclude-tables: there is no table {}{}", Shown(name),
                    nearest ? fmt::format("; did you mean {}?", Shown(*nearest)) : ""));
  }
}

// The name of a table becomes that of a directory, or of a Hive table.
void CheckNames(std::span<TableImport> tables, bool into_hive) {
  std::set<std::string> taken;
  for (TableImport& table : tables) {
    if (table.name.empty() || table.name == "." || table.name == ".." ||
        table.name.find('/') != std::string::npos) {
      table.refusal = Error("{}: no directory can have this name; import it with --target-dir",
                            Shown(table.name));
    } else if (into_hive && table.name.find('.') != std::string::npos) {
      table.refusal =
          Error("{}: Hive would take this name for DATABASE.TABLE; import it with --hive-table",
                table.name);
    } else if (into_hive && !taken.insert(ToLower(table.name)).second) {
      table.refusal = Error(
          "{}: in Hive, which ignores case, another table has this name; import it with "
          "--hive-table",
          table.name);
    }
  }
}

Outcome ImportOne(TableImport& table, Options options, JobControl control, Workspace& workspace) {
  Outcome outcome = {.status = CheckStop(control.stop) & table.refusal};
  if (!outcome.status.ok()) return outcome;
  control.on_progress = [&table](const Progress& progress) { table.rows = progress.rows; };
  Occasion occasion = {.control = &control};
  options.occasion = &occasion;
  options.table = table.name;
  HeldLog log;
  try {
    outcome.status = Import(options, workspace);
  } catch (const std::exception& error) {
    outcome.status = Status::UnknownError(table.name, ": ", error.what());
  }
  outcome.log = log.Take();
  return outcome;
}

// Logs each table's lines together and in order, as scripts pair its name with its count.
Status Follow(std::span<TableImport> tables, std::span<std::future<Outcome>> outcomes,
              const Options& options) {
  ProgressReport report(options.verbose.has_value());
  const auto show = report.Callback();
  std::vector<std::string> failed;
  Status interruption;
  for (size_t i = 0; i < tables.size(); ++i) {
    while (outcomes[i].wait_for(kProgressInterval) == std::future_status::timeout) {
      Progress progress;
      for (const TableImport& table : tables) progress.rows += table.rows;
      if (show) show(progress);
    }
    const Outcome outcome = outcomes[i].get();
    report.Clear();
    WriteLog(outcome.log);
    if (outcome.status.ok()) continue;
    failed.push_back(tables[i].name);
    if (outcome.status.IsCancelled()) {
      interruption = outcome.status;
    } else {
      Log(Level::kError, kLogger, "Import failed: " + outcome.status.message());
    }
  }
  if (failed.empty()) return Status::OK();
  const std::string message =
      fmt::format("{} of {} tables failed{}: {}", failed.size(), tables.size(),
                  interruption.ok() ? "" : " or were interrupted", fmt::join(failed, ", "));
  return interruption.ok() ? Status::Invalid(message) : Status::Cancelled(message);
}

Status ImportEach(const PinnedTables& pinned, const AllTablesSpec& spec, const Options& options,
                  Workspace& workspace, const JobControl& control) {
  std::vector<TableImport> tables(pinned.names.size());
  std::vector<std::future<Outcome>> outcomes;
  for (size_t i = 0; i < tables.size(); ++i) {
    tables[i].name = pinned.names[i];
    outcomes.push_back(tables[i].outcome.get_future());
  }
  CheckNames(tables, options.hive_import.has_value());

  // What a rehearsal prints would be mixed up. ORC, which a Hive table may be, needs the memory.
  const bool one_by_one =
      options.dry_run || options.check || options.as_orcfile || options.hive_import;
  const int at_once = one_by_one ? 1 : kMostTablesAtOnce;
  std::vector<std::unique_ptr<Workspace>> workspaces(std::min<size_t>(at_once, tables.size()));
  for (auto& own : workspaces) {
    ARROW_ASSIGN_OR_RAISE(own, Workspace::Open());
    own->file_systems = workspace.file_systems;
    own->meter = workspace.meter;
  }
  const Options each = OptionsForEach(options, spec);
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads;
  threads.reserve(workspaces.size());
  for (const auto& own : workspaces) {
    threads.emplace_back([&, place = own.get()] {
      for (size_t i = next++; i < tables.size(); i = next++)
        tables[i].outcome.set_value(ImportOne(tables[i], each, control, *place));
    });
  }
  return Follow(tables, outcomes, options);
}

}  // namespace

Result<JobSpec> JobOfAnyTable(Options options) {
  const char* shared = options.hive_table           ? "hive-table"
                       : options.hcatalog_table     ? "hcatalog-table"
                       : options.external_table_dir ? "external-table-dir"
                                                    : nullptr;
  if (shared != nullptr)
    return Error("--{} would put all tables in one; drop it, or import them one by one", shared);
  options.table = "table";
  return ImportJob(options);
}

Status ImportAllTables(const Options& options, Workspace& workspace) {
  if (options.hbase_table) {
    return Error(
        "rows of different tables would overwrite each other in one --hbase-table; import them one "
        "by one, or use ladle copy --table '*'");
  }
  ARROW_ASSIGN_OR_RAISE(const JobSpec any, JobOfAnyTable(options));
  const auto& input = std::get<TableInput>(std::get<DatabaseInput>(any.from).read.input);
  const AllTablesSpec spec = {input.table.schema, Excluded(options), any.splits};
  Rules rules;
  if (any.zone) ARROW_RETURN_NOT_OK(TimeZone::Named(*any.zone).Value(&rules.zone));
  ARROW_ASSIGN_OR_RAISE(const Login login, LoginOf(options, workspace.file_systems));
  ARROW_ASSIGN_OR_RAISE(const auto database, OpenDatabase(login));

  const InterruptScope interrupt;
  ARROW_ASSIGN_OR_RAISE(const auto cluster,
                        spark::ChooseCluster(any.running.spark_master, workspace.settings,
                                             interrupt.token(), any.splits));
  ARROW_ASSIGN_OR_RAISE(const PinnedTables pinned,
                        database->PinAll(spec, rules, interrupt.token()));
  for (const std::string& line : rules.summary->TakeLines())
    Log(Level::kInfo, "ladle.Summary", line);
  ReportExcluded(spec, pinned);
  if (pinned.names.empty()) Log(Level::kWarning, kLogger, "There are no tables to import.");
  JobControl control = {
      .stop = interrupt.token(), .pinned = pinned.database.get(), .cluster = cluster.get()};
  if (const std::optional<Rate>& rate = any.running.max_rate)
    control.throttle = std::make_shared<Throttle>(rate->per_second);
  control.series = NewRunId();
  Status outcome = ImportEach(pinned, spec, options, workspace, control);
  if (!options.resume) return outcome;
  const bool replaces = options.delete_target_dir || options.hive_overwrite;
  return outcome & KeptRuns(*workspace.store).EndSeries(control.series, outcome, replaces);
}

}  // namespace ladle::sqoop

// `ladle verify A B`.
#include "base/interrupt.h"
#include "cli/commands.h"
#include "cli/copy/side.h"
#include "cli/copy/table_names.h"
#include "cli/copy/wording.h"
#include "cli/sqoop/option_values.h"
#include "jobs/databases.h"
#include "jobs/verify_jobs.h"
#include "values/numbers.h"
#include "verify/report.h"

namespace ladle::copy {
namespace {

using verify::Both;

constexpr int kDifferent = 1;
constexpr int kMostExamples = 10'000;

constexpr Command kVerifyCommand = {
    .name = "verify",
    .operands = "A B",
    .about =
        "Compares the rows of two sides by value, in any order, and shows the first that differ.\n"
        "The sides are those of ladle copy. It exits 0, 1 if they differ, and 2 after an error.",
    .uses = kFromAny | kVerify,
    .failure_code = 2};

bool TakesSql(const Side& side) {
  return side.kind == Side::Kind::kDatabase || side.kind == Side::Kind::kHive;
}

Status CheckOptions(const Both<Side>& sides, const Options& options) {
  if (!options.allow.empty()) return Error("--allow could hide a difference; drop it");
  if (options.from_format && sides[0].kind != Side::Kind::kFiles)
    return Error("--from-format is for A, which is not files; B has --format");
  if (sides[0].text == "-" && sides[1].text == "-")
    return Error("standard input can be only one of the sides");
  if ((options.query || options.where) && !TakesSql(sides[0]))
    return Error(
        "--query and --where are for A, which takes no SQL; B has --to-query and --to-where");
  if ((options.to_query || options.to_where) && !TakesSql(sides[1]))
    return Error("--to-query and --to-where are for B, which takes no SQL");
  if (options.to_table && (options.to_query || sides[1].kind == Side::Kind::kFiles))
    return Error("--to-table means nothing to files or beside --to-query; drop it");
  return RefuseUnused(options, sides[0].UseAsSource() | sides[1].UseAsSource() | kVerify);
}

// Those that make a source of the second side.
Result<Options> SecondOptions(const Both<Side>& sides, const Options& options,
                              const JobSpec& first) {
  Options second = options;
  second.query = options.to_query;
  second.where = options.to_where;
  second.from_format.reset();
  // Text is read as text anyway, and other files have their own types.
  if (sides[1].kind == Side::Kind::kFiles) second.as_text.reset();
  if (options.to_table) {
    second.tables = {*options.to_table};
  } else if (second.query || UrlNamesTable(sides[1]) || sides[1].kind == Side::Kind::kFiles) {
    second.tables.clear();
  } else if (const Options::Value name = UsualName(sides[0], options, first)) {
    second.tables = {*name};
  } else if (second.tables.empty()) {
    return Error("name B's table with --to-table");
  }
  return second;
}

class Verifier {
 public:
  Verifier(const Both<Side>& sides, Workspace& workspace) : sides_(sides), workspace_(workspace) {}

  bool found_difference() const { return found_difference_; }

  // Each line of the report starts with `prefix`.
  Status VerifyOne(const Options& options, Database* pinned, const std::string& prefix) {
    verify::CompareSpec spec = {.stop = interrupt_.token()};
    ARROW_ASSIGN_OR_RAISE(spec.key, sqoop::NameList("key", options.key));
    if (options.show) spec.most_examples = ParseUnsigned(*options.show).value_or(0);
    if (spec.most_examples < 1 || spec.most_examples > kMostExamples)
      return Error("--show must be a number from 1 to {}", kMostExamples);
    ARROW_ASSIGN_OR_RAISE(const JobSpec job, JobOf(options));
    Both<JobSpec> jobs = {job, job};
    ARROW_RETURN_NOT_OK(SetSource(sides_[0], options, workspace_, jobs[0]));
    ARROW_ASSIGN_OR_RAISE(const Options second, SecondOptions(sides_, options, jobs[0]));
    ARROW_RETURN_NOT_OK(SetSource(sides_[1], second, workspace_, jobs[1]));
    ARROW_ASSIGN_OR_RAISE(const verify::Comparison comparison,
                          VerifyJobs(jobs, std::move(spec), workspace_, pinned));
    found_difference_ |= !comparison.IsSame();
    for (const std::string& line : verify::Report(comparison)) fmt::println("{}{}", prefix, line);
    return Status::OK();
  }

  Status VerifySeveral(Options options) {
    if (sides_[0].kind != Side::Kind::kDatabase || sides_[1].kind == Side::Kind::kFiles ||
        UrlNamesTable(sides_[1]) || options.to_table || options.query || options.to_query) {
      return Error(
          "several tables can be verified only from a database, against tables of the same names");
    }
    ARROW_ASSIGN_OR_RAISE(AllTablesSpec spec, WantedTables(options));
    ARROW_ASSIGN_OR_RAISE(const JobSpec any, JobOf(options));
    spec.connections = ReadersPerSide(any);
    const Rules rules;
    ARROW_ASSIGN_OR_RAISE(const auto database, OpenDatabase(sides_[0].login));
    ARROW_ASSIGN_OR_RAISE(const PinnedTables pinned,
                          database->PinAll(spec, rules, interrupt_.token()));
    int failures = 0;
    for (const std::string& name : pinned.names) {
      options.tables = {spec.schema.empty() ? name : spec.schema + "." + name};
      options.to_table = name;
      const Status status = VerifyOne(options, pinned.database.get(), name + ": ");
      if (status.IsCancelled()) return status;
      if (status.ok()) continue;
      fmt::println(stderr, "ladle verify: {}: {}", name, Reworded(status.message()));
      ++failures;
    }
    if (failures == 0) return Status::OK();
    return Error("{} of {} tables could not be compared", failures, pinned.names.size());
  }

 private:
  const Both<Side>& sides_;
  Workspace& workspace_;
  InterruptScope interrupt_;
  bool found_difference_ = false;
};

Result<bool> FindDifference(const Options& options, Workspace& workspace) {
  Both<Side> sides;
  ARROW_ASSIGN_OR_RAISE(sides[0], ParseSide(options.operands[0], Side::Place::kFirst, options));
  ARROW_ASSIGN_OR_RAISE(sides[1], ParseSide(options.operands[1], Side::Place::kSecond, options));
  ARROW_RETURN_NOT_OK(CheckOptions(sides, options));
  Verifier verifier(sides, workspace);
  ARROW_RETURN_NOT_OK(NamesSeveralTables(options) ? verifier.VerifySeveral(options)
                                                  : verifier.VerifyOne(options, nullptr, ""));
  return verifier.found_difference();
}

}  // namespace
}  // namespace ladle::copy

namespace ladle {

int VerifyCommand(Arguments arguments) {
  bool differs = false;
  const int code = copy::RunCommand(
      copy::kVerifyCommand, arguments, [&](const copy::Options& options, Workspace& workspace) {
        return copy::FindDifference(options, workspace).Value(&differs);
      });
  return differs ? copy::kDifferent : code;
}

}  // namespace ladle

#include "jobs/tasks/tasks.h"

#include "dataset/spec.h"
#include "fs/carried.h"
#include "jobs/databases.h"
#include "jobs/tasks/lodger.h"
#include "jobs/tasks/spread.h"

namespace ladle {
namespace {

struct StaysHereDetail final : arrow::StatusDetail {
  const char* type_id() const override { return "ladle::StaysHere"; }
  std::string ToString() const override { return "stays here"; }
};

Status Stay(std::string_view reason) {
  return {arrow::StatusCode::NotImplemented, std::string(reason),
          std::make_shared<StaysHereDetail>()};
}

class EndCheck {
 public:
  explicit EndCheck(const Attempt& attempt) : attempt_(attempt) {}

  Status operator()(const DatabaseInput& input) const {
    ARROW_RETURN_NOT_OK(CheckServer(input.login));
    if (attempt_.pinned == nullptr || SharingOf(input.login) == Sharing::kSnapshots)
      return Status::OK();
    return Stay("no other process can join its snapshot of several tables");
  }
  Status operator()(const DatabaseOutput& output) const { return CheckServer(output.login); }
  Status operator()(const DatabaseTarget& target) const { return CheckServer(target.login); }
  Status operator()(const FilesInput& input) const { return CheckPath(input.path); }
  Status operator()(const DirectoryOutput& output) const { return CheckPath(output.path); }
  Status operator()(const sqoop2_files::TargetSpec& target) const { return CheckPath(target.path); }
  Status operator()(const dataset::SourceSpec& source) const { return CheckFile(source.path); }
  Status operator()(const dataset::TargetSpec& target) const { return CheckFile(target.path); }
  Status operator()(const MergeInput& input) const {
    return CheckPath(input.old_path) & CheckPath(input.new_path);
  }
  Status operator()(const CrawlSpec& /*crawl*/) const {
    return Stay("one process keeps the pace of a crawl");
  }
  Status operator()(const HiveRows& rows) const {
    if (rows.query.empty() && rows.where.empty()) return Status::OK();
    return Stay("Ladle runs HiveQL on one machine");
  }
  Status operator()(const HiveOutput& output) const {
    if (output.manner != HiveOutput::Manner::kDefinition) return Status::OK();
    return Stay("it moves no rows");
  }
  // The places of the others are checked as they are packed.
  Status operator()(const auto& /*end*/) const { return Status::OK(); }

 private:
  static Status CheckServer(const Login& login) {
    if (SharingOf(login) != Sharing::kNone) return Status::OK();
    return Unshareable(Error(
        "a SQLite database is a file of this machine, which Spark's workers cannot share; run the "
        "job without Spark"));
  }

  Status CheckPath(const std::string& path) const {
    ARROW_ASSIGN_OR_RAISE(const Location place, attempt_.workspace.file_systems.Resolve(path));
    return CheckShared(place);
  }

  Status CheckFile(const std::string& path) const {
    if (path == dataset::kStandardStream) {
      return Unshareable(Error(
          "Spark's workers cannot share standard input or output; name a place on HDFS or S3, or "
          "run the job without Spark"));
    }
    ARROW_ASSIGN_OR_RAISE(const Location place, attempt_.workspace.file_systems.ResolveLocal(path));
    return CheckShared(place);
  }

  const Attempt& attempt_;
};

int MostTasks(const JobSpec& spec) {
  // Other limits on writers are for the memory of one process, but this one is the user's.
  const auto* target = std::get_if<sqoop2_files::TargetSpec>(&spec.to);
  return target != nullptr ? std::min(spec.splits, target->most_writers.value_or(spec.splits))
                           : spec.splits;
}

}  // namespace

Status CheckForTasks(const Attempt& attempt) {
  if (attempt.spec.running.mended_rows_file) return Stay("the mended rows are on this machine");
  const Status to = std::visit(EndCheck(attempt), attempt.spec.to);
  const Status from = std::visit(EndCheck(attempt), attempt.spec.from);
  return StaysHere(to) ? from & to : to & from;
}

bool StaysHere(const Status& status) {
  return dynamic_cast<const StaysHereDetail*>(status.detail().get()) != nullptr;
}

Tasks::Tasks(Cluster& cluster, Attempt& attempt, Pace pace)
    : cluster_(cluster), attempt_(attempt), pace_(std::move(pace)) {}

Tasks::~Tasks() = default;

Lodger& Tasks::TheLodger() {
  if (!lodger_)
    lodger_ = std::make_unique<Lodger>(cluster_, *attempt_.rules.summary, attempt_.stop);
  return *lodger_;
}

Result<std::vector<Receipt>> Tasks::RunSplits(const PlannedTransfer& plan) {
  if (plan.splits.empty()) return std::vector<Receipt>();
  Result<std::vector<Receipt>> receipts = RunPieces(plan);
  if (receipts.status().IsNotImplemented()) return Stay(receipts.status().message());
  ARROW_RETURN_NOT_OK(receipts);
  // Those that were read along with the first.
  for (const Split& split : plan.splits.subspan(receipts->size()))
    plan.on_receipt(receipts->emplace_back(Receipt{.split = split.index}));
  return receipts;
}

Result<std::vector<Receipt>> Tasks::RunPieces(const PlannedTransfer& plan) {
  ARROW_ASSIGN_OR_RAISE(SplitWork work, SplitWork::For(plan));
  // A target such as one file has one writer for all the splits.
  const bool is_one_stream =
      plan.stage.staging == Stage::Staging::kMingled && plan.stage.most_writers == 1;
  const size_t size = is_one_stream ? plan.splits.size() : 1;
  std::vector<std::span<const Split>> pieces;
  for (size_t i = 0; i < plan.splits.size(); i += size)
    pieces.push_back(plan.splits.subspan(i, size));
  // A merge, and the check that no key comes twice, must see all the rows.
  if (!lodger_ && attempt_.spec.merge_key.empty() &&
      !std::holds_alternative<MergeInput>(attempt_.spec.from)) {
    return Spread(plan, work, pieces, cluster_, MostTasks(attempt_.spec), pace_,
                  *attempt_.rules.summary);
  }

  work.most_at_once = std::min(plan.most_at_once, static_cast<int>(pieces.size()));
  for (const std::span<const Split> piece : pieces)
    ARROW_RETURN_NOT_OK(work.Add(piece, plan.source));
  const auto answering = [&](const Question& question) {
    if (const auto* pulse = std::get_if<Pulse>(&question)) plan.on_rows(pulse->rows);
    if (const auto* merged = std::get_if<Merged>(&question))
      attempt_.result.new_rows = merged->new_rows;
    return AnswerFor(plan, pace_, question);
  };
  ARROW_ASSIGN_OR_RAISE(std::vector<Receipt> receipts, TheLodger().Do(std::move(work), answering));
  for (const Receipt& receipt : receipts) plan.on_receipt(receipt);
  return receipts;
}

}  // namespace ladle

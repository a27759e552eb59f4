#include "jobs/resume/kept_runs.h"

#include <algorithm>
#include <array>

#include "base/version.h"

namespace ladle {
namespace {

using Json = nlohmann::json;

constexpr const char* kPublishedStep = "resumable_published";
constexpr auto kStates = std::to_array<std::string_view>({"open", "committing", "published"});
constexpr std::string_view kIsOld = "touched_at < unixepoch('now', '-6 days')";

// Names and keys need not be UTF-8, which JSON text insists on and CBOR does not.
std::string Encode(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

template <typename Read>
Result<std::invoke_result_t<Read, Json>> Decode(const std::string& bytes, const Read& read) try {
  return read(Json::from_cbor(bytes));
} catch (const Json::exception&) {
  return Error("what was kept for --resume is damaged; run the command without it, to start over");
}

Json ToJson(const Increment& increment) {
  Json json = {{"column", increment.column},
               {"lower", increment.lower},
               {"upper", increment.upper},
               {"condition", increment.condition}};
  if (increment.watermark) json["watermark"] = *increment.watermark;
  return json;
}

Increment IncrementOf(const Json& json) {
  Increment increment = {.column = json.at("column"),
                         .lower = json.at("lower"),
                         .upper = json.at("upper"),
                         .condition = json.at("condition")};
  if (json.contains("watermark")) increment.watermark = json["watermark"].get<std::string>();
  return increment;
}

KeptPlan PlanIn(const Json& json) {
  KeptPlan plan = {.input = json.at("input")};
  if (json.contains("increment")) plan.increment = IncrementOf(json["increment"]);
  if (json.contains("source_files")) plan.source_files = json["source_files"].get<uint64_t>();
  for (const Json& split : json.at("splits")) {
    plan.splits.push_back({.index = static_cast<int>(plan.splits.size()),
                           .snapshot = split.at("snapshot"),
                           .ranges = split.at("ranges"),
                           .is_repeatable = split.at("is_repeatable")});
  }
  return plan;
}

KeptReceipt ReceiptIn(const Json& json) {
  return {{.split = json.at("split"),
           .rows = json.at("rows"),
           .bytes = json.at("bytes"),
           .staged = json.at("staged"),
           .checksums = json.at("checksums"),
           .notes = json.at("notes"),
           .counts = json.at("counts"),
           .bad_rows = json.at("bad_rows")},
          json.at("stamp")};
}

}  // namespace

Result<std::unique_ptr<Lock>> KeptRuns::TakeTurn() {
  return Lock::Take(store_.LockFile("resume"), Lock::Mode::kExclusive);
}

Result<std::vector<KeptRun>> KeptRuns::List(std::string_view job) {
  ARROW_ASSIGN_OR_RAISE(
      const auto rows,
      store_.Query("SELECT run_id, job, target, release, command, state, splits, resumed, "
                   "datetime(started_at, 'unixepoch', 'localtime'), (SELECT count(*) FROM "
                   "resumable_receipts r WHERE r.run_id = resumable.run_id) "
                   "FROM resumable WHERE ? IN ('', job) ORDER BY rowid",
                   {job}));
  std::vector<KeptRun> runs;
  runs.reserve(rows.size());
  for (const Store::Row& row : rows) {
    const auto command = [](const Json& json) { return json.get<Fingerprints>(); };
    runs.push_back(
        {.id = row[0],
         .job = row[1],
         .target = row[2],
         .release = row[3],
         .command = Decode(row[4], command).ValueOr(Fingerprints()),
         .state = static_cast<KeptRun::State>(std::ranges::find(kStates, row[5]) - kStates.begin()),
         .splits = std::stoi(row[6]),
         .receipts = std::stoi(row[9]),
         .resumed = std::stoi(row[7]),
         .started = row[8]});
  }
  return runs;
}

Result<KeptPlan> KeptRuns::PlanOf(std::string_view id) {
  ARROW_ASSIGN_OR_RAISE(const auto rows,
                        store_.Query("SELECT plan FROM resumable WHERE run_id = ?", {id}));
  if (rows.empty() || rows[0][0].empty()) return KeptPlan();
  return Decode(rows[0][0], PlanIn);
}

Result<std::vector<KeptReceipt>> KeptRuns::ReceiptsOf(std::string_view id) {
  ARROW_ASSIGN_OR_RAISE(
      const auto rows,
      store_.Query("SELECT receipt FROM resumable_receipts WHERE run_id = ? ORDER BY split", {id}));
  std::vector<KeptReceipt> receipts(rows.size());
  for (size_t i = 0; i < rows.size(); ++i)
    ARROW_RETURN_NOT_OK(Decode(rows[i][0], ReceiptIn).Value(&receipts[i]));
  return receipts;
}

Status KeptRuns::Add(const KeptRun& run) {
  return store_.Execute(
      "INSERT INTO resumable (run_id, job, target, release, command) "
      "VALUES (?, ?, ?, ?, CAST(? AS BLOB))",
      {run.id, run.job, run.target, Version(), Encode(run.command)});
}

Status KeptRuns::SetPlan(std::string_view id, const KeptPlan& plan) {
  Json json = {{"input", plan.input}, {"splits", Json::array()}};
  if (plan.increment) json["increment"] = ToJson(*plan.increment);
  if (plan.source_files) json["source_files"] = *plan.source_files;
  for (const Split& split : plan.splits) {
    json["splits"].push_back({{"snapshot", split.snapshot},
                              {"ranges", split.ranges},
                              {"is_repeatable", split.is_repeatable}});
  }
  return store_.Execute("UPDATE resumable SET plan = CAST(? AS BLOB), splits = ? WHERE run_id = ?",
                        {Encode(json), std::to_string(plan.splits.size()), id});
}

Status KeptRuns::AddReceipt(std::string_view id, const KeptReceipt& kept) {
  const Receipt& receipt = kept.receipt;
  const Json json = {
      {"split", receipt.split},   {"rows", receipt.rows},           {"bytes", receipt.bytes},
      {"staged", receipt.staged}, {"checksums", receipt.checksums}, {"notes", receipt.notes},
      {"counts", receipt.counts}, {"bad_rows", receipt.bad_rows},   {"stamp", kept.stamp}};
  ARROW_RETURN_NOT_OK(
      store_.Execute("INSERT OR REPLACE INTO resumable_receipts VALUES (?, ?, CAST(? AS BLOB))",
                     {id, std::to_string(receipt.split), Encode(json)}));
  // The row holds the plan, which is too large to write again for each split.
  return store_.Execute(
      "UPDATE resumable SET touched_at = unixepoch() "
      "WHERE run_id = ? AND touched_at < unixepoch() - 60",
      {id});
}

Status KeptRuns::CountResumption(std::string_view id) {
  return store_.Transact([&] {
    return store_.Execute("UPDATE resumable SET resumed = resumed + 1 WHERE run_id = ?", {id});
  });
}

Status KeptRuns::SetState(std::string_view id, KeptRun::State state) {
  return store_.Transact([&] {
    return store_.Execute(
        "UPDATE resumable SET state = ?, touched_at = unixepoch() WHERE run_id = ?",
        {kStates.at(static_cast<size_t>(state)), id});
  });
}

Status KeptRuns::DropReceipts(std::string_view id) {
  return store_.Execute("DELETE FROM resumable_receipts WHERE run_id = ?", {id});
}

Status KeptRuns::Forget(std::string_view id) {
  return store_.Execute("DELETE FROM resumable WHERE run_id = ?", {id});
}

Status KeptRuns::JoinSeries(std::string_view id, std::string_view series) {
  return store_.Execute("UPDATE resumable SET series = ? WHERE run_id = ?", {series, id});
}

Status KeptRuns::EndSeries(std::string_view series, const Status& outcome, bool replaces) {
  if (!outcome.ok() && (outcome.IsCancelled() || !replaces)) return Status::OK();
  return store_.Execute("DELETE FROM resumable WHERE series = ?", {series});
}

Status KeptRuns::ForgetOld() {
  // Every command does this, and most need not wait for their turn to write.
  ARROW_ASSIGN_OR_RAISE(const auto old,
                        store_.Query(fmt::format("SELECT 1 FROM resumable WHERE {}", kIsOld)));
  if (old.empty()) return Status::OK();
  return store_.Execute(fmt::format("DELETE FROM resumable WHERE {}", kIsOld));
}

Step KeptRuns::PublishedStep(std::string_view id) { return {kPublishedStep, {{"run", id}}}; }

void KeptRuns::AddStepHandler(Journal& journal) {
  journal.handlers[kPublishedStep].apply = [store = journal.store](const Json& detail) {
    return KeptRuns(*store).SetState(detail.at("run").get_ref<const std::string&>(),
                                     KeptRun::State::kPublished);
  };
}

}  // namespace ladle

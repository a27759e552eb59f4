#include "jobs/history.h"

#include <algorithm>
#include <chrono>

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "store/lock.h"
#include "values/numbers.h"

namespace ladle {
namespace {

constexpr std::string_view kColumns =
    "id, job, tool, source, target, job_id, sqoop2_job_id, started_by, started_from, started_at, "
    "ended_at, outcome, rows, bytes, rows_read, rows_expected, error, stop_requests, "
    "changed_nothing";

PastRun RunOf(Store::Row row) {
  return {.id = ParseInteger(row[0]).value_or(0),
          .label = {.job = std::move(row[1]),
                    .tool = std::move(row[2]),
                    .source = std::move(row[3]),
                    .target = std::move(row[4]),
                    .job_key = JobKey::OfColumns(row[5], row[6])},
          .started_by = std::move(row[7]),
          .started_from = std::move(row[8]),
          .started_at_millis = ParseInteger(row[9]).value_or(0),
          .ended_at_millis = ParseInteger(row[10]),
          .outcome = std::move(row[11]),
          .rows = ParseInteger(row[12]),
          .bytes = ParseInteger(row[13]),
          .rows_read = ParseInteger(row[14]),
          .rows_expected = ParseInteger(row[15]),
          .error = std::move(row[16]),
          .was_asked_to_stop = row[17] != "0",
          .changed_nothing = row[18] == "1"};
}

// Its texts are the parameters 1 to 3.
std::string ConditionOf(const RunFilter& filter) {
  std::string sql = "true";
  if (filter.before_id) sql += fmt::format(" AND id < {}", *filter.before_id);
  if (filter.job_key)
    sql += fmt::format(" AND {} = {}", filter.job_key->column(), filter.job_key->id);
  if (filter.job_kind)
    sql += fmt::format(" AND +{} IS NOT NULL", JobKey{.kind = *filter.job_kind}.column());
  if (filter.has_no_job) sql += " AND +job = ''";
  if (filter.job) sql += " AND job = ?1";
  if (filter.outcome) sql += " AND outcome = ?2";
  if (filter.text)
    sql += " AND instr(lower(concat_ws(' ', job, tool, source, target, error)), lower(?3))";
  return sql;
}

// `id` is an expression of SQL.
Result<std::optional<PastRun>> RunWithId(Store& store, std::string_view id) {
  ARROW_RETURN_NOT_OK(MarkKilledRuns(store));
  ARROW_ASSIGN_OR_RAISE(
      auto rows, store.Query(fmt::format("SELECT {} FROM runs WHERE id = {}", kColumns, id)));
  if (rows.empty()) return std::nullopt;
  return std::optional(RunOf(std::move(rows[0])));
}

}  // namespace

const char* OutcomeOf(const Status& status) {
  if (status.ok()) return "succeeded";
  return status.IsCancelled() ? "interrupted" : "failed";
}

int64_t MillisNow() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

std::optional<double> PastRun::Seconds() const {
  if (!ended_at_millis) return std::nullopt;
  return static_cast<double>(*ended_at_millis - started_at_millis) / 1000;
}

std::optional<double> PastRun::Fraction() const {
  if (outcome == "succeeded") return 1;
  if (!rows_read || rows_expected.value_or(0) <= 0) return std::nullopt;
  // The expectation is only an estimate.
  return std::min(0.99, static_cast<double>(*rows_read) / static_cast<double>(*rows_expected));
}

std::string PastRun::Cause() const {
  if (outcome != "killed") return error;
  if (changed_nothing) return "the server died before the run began; start the job again";
  return "its process was killed; the target has either all of the run's rows or none";
}

// A run holds a lock for as long as its process lives. While it is queued, that is the server.
Status MarkKilledRuns(Store& store) {
  ARROW_ASSIGN_OR_RAISE(
      const auto locks,
      store.Query("SELECT DISTINCT lock_name FROM runs WHERE outcome IN ('queued', 'running')"));
  for (const Store::Row& lock : locks) {
    const std::filesystem::path file = store.LockFile(lock[0]);
    ARROW_ASSIGN_OR_RAISE(const auto dead, Lock::TryTake(file));
    if (dead == nullptr) continue;
    ARROW_RETURN_NOT_OK(
        store.Execute("UPDATE runs SET outcome = 'killed' "
                      "WHERE lock_name = ? AND outcome IN ('queued', 'running')",
                      {lock[0]}));
    unlink(file.c_str());
  }
  return Status::OK();
}

Result<std::vector<PastRun>> ReadRuns(Store& store, const RunFilter& filter) {
  ARROW_RETURN_NOT_OK(MarkKilledRuns(store));
  ARROW_ASSIGN_OR_RAISE(auto rows,
                        store.Query(fmt::format("SELECT {} FROM runs WHERE {} ORDER BY id DESC "
                                                "LIMIT ?4",
                                                kColumns, ConditionOf(filter)),
                                    {filter.job.value_or(""), filter.outcome.value_or(""),
                                     filter.text.value_or(""), std::to_string(filter.limit)}));
  std::vector<PastRun> runs;
  runs.reserve(rows.size());
  for (Store::Row& row : rows) runs.push_back(RunOf(std::move(row)));
  return runs;
}

Result<std::optional<PastRun>> FindRun(Store& store, int64_t id) {
  return RunWithId(store, std::to_string(id));
}

Result<std::optional<PastRun>> CurrentRun(Store& store, JobKey job) {
  return RunWithId(store,
                   fmt::format("coalesce((SELECT id FROM runs WHERE +{0} = {1} AND outcome IN "
                               "('queued', 'running') ORDER BY +id), "
                               "(SELECT max(id) FROM runs WHERE {0} = {1}))",
                               job.column(), job.id));
}

Result<RunDetails> ReadRunDetails(Store& store, int64_t id) {
  ARROW_ASSIGN_OR_RAISE(
      const auto rows,
      store.Query("SELECT samples, log, transfers FROM run_details WHERE run_id = ?",
                  {std::to_string(id)}));
  RunDetails details;
  if (rows.empty()) return details;
  nlohmann::json::parse(rows[0][0]).get_to(details.samples);
  details.log = rows[0][1];
  details.transfers = rows[0][2];
  return details;
}

Result<std::map<std::string, int64_t>> CountOutcomes(Store& store) {
  ARROW_RETURN_NOT_OK(MarkKilledRuns(store));
  std::map<std::string, int64_t> counts;
  for (const std::string_view outcome : kOutcomes) {
    ARROW_ASSIGN_OR_RAISE(const auto rows,
                          store.Query("SELECT count(*) FROM runs WHERE outcome = ?", {outcome}));
    counts.emplace(outcome, std::stoll(rows[0][0]));
  }
  return counts;
}

Result<bool> RequestStop(Store& store, int64_t id) {
  ARROW_RETURN_NOT_OK(MarkKilledRuns(store));
  ARROW_ASSIGN_OR_RAISE(
      const auto asked,
      store.Query("UPDATE runs SET stop_requests = stop_requests + 1, "
                  "ended_at = iif(outcome = 'queued', round(unixepoch('subsec') * 1000), NULL), "
                  "error = iif(outcome = 'queued', 'stopped before it began', ''), "
                  "outcome = iif(outcome = 'queued', 'interrupted', outcome) "
                  "WHERE id = ? AND outcome IN ('queued', 'running') RETURNING id",
                  {std::to_string(id)}));
  return !asked.empty();
}

}  // namespace ladle

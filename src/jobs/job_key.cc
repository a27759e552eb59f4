#include "jobs/job_key.h"

#include "values/numbers.h"

namespace ladle {
namespace {

std::string_view TableOf(JobKey::Kind kind) {
  return kind == JobKey::Kind::kSaved ? "saved_jobs" : "sqoop2_jobs";
}

}  // namespace

Result<std::optional<JobKey>> JobKey::Find(Store& store, Kind kind, std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(
      const auto rows,
      store.Query(fmt::format("SELECT id FROM {} WHERE name = ?", TableOf(kind)), {name}));
  if (rows.empty()) return std::nullopt;
  return std::optional(JobKey{kind, std::stoll(rows[0][0])});
}

std::optional<JobKey> JobKey::OfColumns(std::string_view saved, std::string_view sqoop2) {
  if (const auto id = ParseInteger(saved)) return JobKey{Kind::kSaved, *id};
  if (const auto id = ParseInteger(sqoop2)) return JobKey{Kind::kSqoop2, *id};
  return std::nullopt;
}

Result<std::string> JobKey::Name(Store& store) const {
  ARROW_ASSIGN_OR_RAISE(const auto rows,
                        store.Query(fmt::format("SELECT name FROM {} WHERE id = ?", TableOf(kind)),
                                    {std::to_string(id)}));
  if (rows.empty()) return Error("the job has been deleted");
  return rows[0][0];
}

}  // namespace ladle

#include "jobs/run_report.h"

#include <chrono>

#include <arrow/buffer.h>
#include <fmt/chrono.h>

#include "fs/whole_file.h"

namespace ladle {
namespace {

Report TimeOf(std::optional<int64_t> millis) {
  if (!millis) return nullptr;
  using Millis = std::chrono::milliseconds;
  return fmt::format("{:%FT%TZ}", std::chrono::sys_time<Millis>(Millis(*millis)));
}

Status CheckReportFile(const Location& file) {
  constexpr std::string_view kStart = "{\n  \"id\": ";
  ARROW_ASSIGN_OR_RAISE(const Entry entry, file.Stat());
  if (!entry.exists()) return Status::OK();
  if (!entry.is_file() || (file.IsLocal() && !std::filesystem::is_regular_file(file.path)))
    return Error("{} is not a plain file; name one, or use ladle runs last --json", file.url);
  ARROW_ASSIGN_OR_RAISE(const InputFile input, file.Open());
  ARROW_ASSIGN_OR_RAISE(const auto start, input->ReadAt(0, kStart.size()));
  if (start->size() == 0 || std::string_view(*start) == kStart) return Status::OK();
  return Error("{} exists, and is no report of an earlier run; name another file", file.url);
}

}  // namespace

std::string TextOf(const Report& report, int indent) {
  return report.dump(indent, ' ', /*ensure_ascii=*/false, Report::error_handler_t::replace);
}

Result<Report> ReportOf(Store& store, const PastRun& run) {
  ARROW_ASSIGN_OR_RAISE(const RunDetails details, ReadRunDetails(store, run.id));
  return Report{{"id", run.id},
                {"job", OrNull(run.label.job)},
                {"tool", run.label.tool},
                {"source", run.label.source},
                {"target", run.label.target},
                {"outcome", run.outcome},
                {"error", OrNull(run.Cause())},
                {"started_by", run.started_by},
                {"started_from", run.started_from},
                {"started_at", TimeOf(run.started_at_millis)},
                {"ended_at", TimeOf(run.ended_at_millis)},
                {"seconds", OrNull(run.Seconds())},
                {"rows", OrNull(run.rows)},
                {"bytes", OrNull(run.bytes)},
                {"transfers", Report::parse(details.transfers)}};
}

Status WriteReport(Store& store, int64_t run_id, const Location& file) {
  ARROW_RETURN_NOT_OK(CheckReportFile(file));
  ARROW_ASSIGN_OR_RAISE(const std::optional<PastRun> run, FindRun(store, run_id));
  if (!run) return Error("run {} is no longer in the history", run_id);
  ARROW_ASSIGN_OR_RAISE(const Report report, ReportOf(store, *run));
  return ReplaceWhole(file, TextOf(report) + "\n");
}

}  // namespace ladle

// The history, a page at a time.
#include <algorithm>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "server/console/routes.h"
#include "values/numbers.h"

namespace ladle::server {
namespace {

using nlohmann::json;

constexpr int64_t kRunsOnPage = 50;

Result<int64_t> RunNumber(std::string_view text) {
  if (const std::optional<int64_t> number = ParseInteger(text)) return *number;
  return Error("{} is not the number of a run", Shown(text));
}

Result<RunFilter> FilterOf(Call& call) {
  const Request& request = call.request;
  RunFilter filter = {
      .outcome = request.Query("outcome"), .text = request.Query("text"), .limit = kRunsOnPage};
  if (filter.outcome && std::ranges::count(kOutcomes, *filter.outcome) == 0)
    return Error("the outcome must be one of {}", fmt::join(kOutcomes, ", "));
  if (const auto before = request.Query("before")) {
    ARROW_ASSIGN_OR_RAISE(filter.before_id, RunNumber(*before));
  }
  const std::optional<std::string> kind = request.Query("kind");
  if (const auto job = request.Query("job")) {
    ARROW_ASSIGN_OR_RAISE(filter.job_key, FindJob(call, *job));
  } else if (kind == "none") {
    filter.has_no_job = true;
  } else if (kind) {
    ARROW_ASSIGN_OR_RAISE(filter.job_kind, JobKindNamed(*kind));
  }
  return filter;
}

Result<Response> ListRuns(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const RunFilter filter, FilterOf(call));
  ARROW_ASSIGN_OR_RAISE(json page, RunPageJson(call.store, filter));
  ARROW_ASSIGN_OR_RAISE(page["counts"], CountOutcomes(call.store));
  return JsonResponse(page);
}

Result<Response> ShowRun(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const int64_t id, RunNumber(call.arguments[0]));
  ARROW_ASSIGN_OR_RAISE(const std::optional<PastRun> run, FindRun(call.store, id));
  if (!run) {
    return ErrorResponse(404,
                         fmt::format("there is no run {}; the latest {} are kept", id, kRunsKept));
  }
  ARROW_ASSIGN_OR_RAISE(const RunDetails details, ReadRunDetails(call.store, id));
  json answer = RunJson(*run);
  answer["samples"] = details.samples;
  answer["log"] = details.log;
  if (run->label.job_key) {
    if (const auto name = run->label.job_key->Name(call.store); name.ok())
      answer["job_now"] = *name;
  }
  return JsonResponse(answer);
}

Result<Response> StopRun(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const int64_t id, RunNumber(call.arguments[0]));
  ARROW_ASSIGN_OR_RAISE(const bool was_asked, RequestStop(call.store, id));
  if (!was_asked) return ErrorResponse(409, fmt::format("run {} is not going on", id));
  return JsonResponse(json::object());
}

std::optional<int64_t> MillisOf(const PastRun& run) {
  if (run.ended_at_millis) return *run.ended_at_millis - run.started_at_millis;
  if (run.outcome != "running") return std::nullopt;
  return MillisNow() - run.started_at_millis;
}

}  // namespace

json RunJson(const PastRun& run) {
  json answer = {{"id", run.id},
                 {"job", run.label.job},
                 {"tool", run.label.tool},
                 {"source", run.label.source},
                 {"target", run.label.target},
                 {"started_by", run.started_by},
                 {"started_from", run.started_from},
                 {"started", run.started_at_millis},
                 {"outcome", run.outcome},
                 {"stopping", run.was_asked_to_stop && !run.is_over()},
                 {"cause", run.Cause()}};
  const auto add = [&](const char* name, const auto& value) {
    if (value) answer[name] = *value;
  };
  if (run.label.job_key) answer["kind"] = NameOf(run.label.job_key->kind);
  add("millis", MillisOf(run));
  add("rows", run.is_over() ? run.rows : run.rows_read);
  add("rows_expected", run.rows_expected);
  add("bytes", run.bytes);
  add("fraction", run.Fraction());
  return answer;
}

Result<json> RunPageJson(Store& store, RunFilter filter) {
  const auto wanted = static_cast<size_t>(filter.limit++);
  ARROW_ASSIGN_OR_RAISE(const std::vector<PastRun> runs, ReadRuns(store, filter));
  json shown = json::array();
  for (size_t i = 0; i < std::min(runs.size(), wanted); ++i) shown.push_back(RunJson(runs[i]));
  return json{{"runs", std::move(shown)}, {"more", runs.size() > wanted}};
}

Routes RunRoutes() {
  return {{"GET", "/api/runs", ListRuns},
          {"GET", "/api/runs/*", ShowRun},
          {"POST", "/api/runs/*/stop", StopRun}};
}

}  // namespace ladle::server

#include "server/monitoring.h"

#include <ctime>
#include <fstream>
#include <iterator>

#include <unistd.h>

#include "base/version.h"
#include "jobs/history.h"

namespace ladle::server {
namespace {

// Prometheus's text format.
class Exposition {
 public:
  void Begin(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    fmt::format_to(std::back_inserter(text_), "# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  }

  template <typename Number>
  void Add(Number value, std::string_view labels = "") {
    fmt::format_to(std::back_inserter(text_), "{}{} {}\n", name_,
                   labels.empty() ? "" : fmt::format("{{{}}}", labels), value);
  }

  const std::string& text() const { return text_; }

 private:
  std::string_view name_;
  std::string text_;
};

std::string Label(std::string_view name, std::string_view value) {
  std::string label = fmt::format("{}=\"", name);
  for (const char c : value) {
    if (c == '\\' || c == '"' || c == '\n') label += '\\';
    label += c == '\n' ? 'n' : c;
  }
  return label + '"';
}

// What an alert on one job needs: how its last finished run went, and when.
Status AddJobs(Store& store, Exposition& metrics) {
  ARROW_ASSIGN_OR_RAISE(const auto rows, store.Query(R"sql(
      WITH finished AS NOT MATERIALIZED (
        SELECT * FROM runs WHERE outcome NOT IN ('queued', 'running')),
      latest (kind, name, id) AS (
        SELECT 'saved', name, (SELECT max(id) FROM finished WHERE job_id = j.id) FROM saved_jobs j
        UNION ALL
        SELECT 'sqoop2', name, (SELECT max(id) FROM finished WHERE sqoop2_job_id = j.id)
        FROM sqoop2_jobs j)
      SELECT kind, name, outcome = 'succeeded', coalesce(ended_at, started_at) / 1000.0,
             coalesce(ended_at - started_at, 0) / 1000.0, coalesce(rows, 0)
      FROM latest JOIN runs USING (id) ORDER BY kind, name)sql"));
  constexpr auto kColumns = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"ladle_job_last_run_succeeded", "1 if the job's last finished run succeeded, and else 0."},
      {"ladle_job_last_run_end_time_seconds", "When that run ended."},
      {"ladle_job_last_run_duration_seconds", "How long that run took."},
      {"ladle_job_last_run_rows", "The rows that it published."},
  });
  for (size_t i = 0; i < kColumns.size(); ++i) {
    metrics.Begin(kColumns[i].first, "gauge", kColumns[i].second);
    // Prometheus keeps the label "job" for itself.
    for (const Store::Row& row : rows)
      metrics.Add(row[2 + i], Label("kind", row[0]) + "," + Label("name", row[1]));
  }
  return Status::OK();
}

void AddProcess(std::time_t started, Exposition& metrics) {
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  metrics.Begin("process_resident_memory_bytes", "gauge", "The server's memory, without its runs.");
  metrics.Add(pages * sysconf(_SC_PAGESIZE));
  metrics.Begin("process_cpu_seconds_total", "counter", "The server's CPU time, without its runs.");
  metrics.Add(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  metrics.Begin("process_start_time_seconds", "gauge", "When the server started.");
  metrics.Add(started);
}

Result<Response> Metrics(Store& store, const Traffic& traffic, std::time_t started) {
  Exposition metrics;
  metrics.Begin("ladle_build_info", "gauge", "The release that is running.");
  metrics.Add(1, Label("version", Version()));
  ARROW_ASSIGN_OR_RAISE(const auto outcomes, CountOutcomes(store));
  metrics.Begin("ladle_runs", "gauge", "The runs in the history, whoever started them.");
  for (const auto& [outcome, count] : outcomes) metrics.Add(count, Label("outcome", outcome));
  ARROW_RETURN_NOT_OK(AddJobs(store, metrics));
  metrics.Begin("ladle_http_requests_total", "counter", "The requests that have been answered.");
  for (const int digit : {2, 4, 5})
    metrics.Add(traffic.answers.at(digit).load(), Label("status", fmt::format("{}xx", digit)));
  AddProcess(started, metrics);
  return Response{.content_type = "text/plain; version=0.0.4; charset=utf-8",
                  .body = metrics.text()};
}

Result<Response> Health(Call& call) {
  const Status readable = call.store.Execute("SELECT max(id) FROM runs");
  if (readable.ok()) return JsonResponse({{"status", "ok"}, {"version", Version()}});
  return JsonResponse({{"status", "failing"}, {"error", readable.message()}}, 503);
}

}  // namespace

Routes MonitoringRoutes(const Traffic& traffic) {
  const auto metrics = [&traffic, started = std::time(nullptr)](Call& call) {
    return Metrics(call.store, traffic, started);
  };
  return {{"GET", "/health", Health}, {"GET", "/metrics", metrics}};
}

}  // namespace ladle::server

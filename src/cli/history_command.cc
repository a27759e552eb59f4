// `ladle history`: past transfers, one to a line, with tabs between the fields.
#include <algorithm>
#include <array>
#include <ctime>
#include <ranges>

#include "cli/commands.h"
#include "jobs/history.h"
#include "jobs/workspace.h"
#include "values/numbers.h"

namespace ladle {
namespace {

constexpr std::string_view kUsage =
    "usage: ladle history [--job NAME] [--limit N]\n\n"
    "Prints the latest N transfers (20), of one saved job or of anything, oldest first.";

std::string LocalTime(int64_t millis) {
  const std::time_t seconds = millis / 1000;
  std::tm local = {};
  std::array<char, 32> text = {};
  std::strftime(text.data(), text.size(), "%F %T", localtime_r(&seconds, &local));
  return text.data();
}

std::string Field(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text.empty() ? "-" : text;
}

std::string Field(std::optional<int64_t> count) { return count ? std::to_string(*count) : "-"; }

std::string Seconds(const PastRun& run) {
  if (!run.ended_at_millis) return "-";
  return fmt::format("{:.3f}",
                     static_cast<double>(*run.ended_at_millis - run.started_at_millis) / 1000);
}

Status PrintHistory(Arguments arguments) {
  std::optional<std::string> job;
  int64_t limit = 20;
  for (; !arguments.empty(); arguments = arguments.subspan(2)) {
    const bool has_value = arguments.size() > 1;
    if (has_value && arguments[0] == "--job") {
      job = arguments[1];
    } else if (has_value && arguments[0] == "--limit" && ParseInteger(arguments[1]) > 0) {
      limit = *ParseInteger(arguments[1]);
    } else {
      return Error("{}", kUsage);
    }
  }
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  ARROW_ASSIGN_OR_RAISE(const auto runs, ReadRuns(*workspace->store, {.job = job, .limit = limit}));
  fmt::println("id\tstarted\tseconds\toutcome\trows\tbytes\tjob\ttool\tsource\ttarget\terror");
  for (const PastRun& run : std::views::reverse(runs)) {
    fmt::println("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}", run.id,
                 LocalTime(run.started_at_millis), Seconds(run), run.outcome, Field(run.rows),
                 Field(run.bytes), Field(run.label.job), run.label.tool, Field(run.label.source),
                 Field(run.label.target), Field(run.error));
  }
  return Status::OK();
}

}  // namespace

int HistoryCommand(Arguments arguments) {
  if (!arguments.empty() && arguments[0] == "--help") {
    fmt::println("{}", kUsage);
    return 0;
  }
  const Status status = PrintHistory(arguments);
  if (!status.ok()) fmt::println(stderr, "{}", status.message());
  return status.ok() ? 0 : 1;
}

}  // namespace ladle

// `ladle runs`: the latest runs, or all about one.
#include <algorithm>
#include <array>
#include <ctime>
#include <ranges>

#include <fmt/ranges.h>
#include <unistd.h>

#include "base/strings.h"
#include "cli/commands.h"
#include "jobs/history.h"
#include "jobs/run_report.h"
#include "jobs/workspace.h"
#include "values/numbers.h"

namespace ladle {
namespace {

constexpr std::string_view kUsage =
    "usage: ladle runs [--job NAME] [--outcome OUTCOME] [--limit N] [--json]\n"
    "       ladle runs [show] ID|last [--job NAME] [--outcome OUTCOME] [--json]\n\n"
    "Lists the latest N runs (20), oldest first, or shows one. --json prints what --report writes.";

struct Request {
  RunFilter filter;
  bool shows_one = false;
  std::optional<int64_t> id;  // Without it, the one is the last.
  bool as_json = false;
};

Result<Request> Parse(Arguments words) {
  Request request;
  RunFilter& filter = request.filter;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool has_value = i + 1 < words.size();
    if (word == "--json") {
      request.as_json = true;
    } else if (has_value && word == "--job") {
      filter.job = words[++i];
    } else if (has_value && word == "--outcome") {
      filter.outcome = ToLower(words[++i]);
    } else if (has_value && word == "--limit" && ParseInteger(words[i + 1]) > 0) {
      filter.limit = *ParseInteger(words[++i]);
    } else if (!request.shows_one && (word == "last" || ParseInteger(word))) {
      request.shows_one = true;
      request.id = ParseInteger(word);
    } else if (i > 0 || (word != "list" && (word != "show" || !has_value))) {
      return Error("{}", kUsage);
    }
  }
  if (filter.outcome && std::ranges::count(kOutcomes, *filter.outcome) == 0)
    return Error("--outcome is one of {}", fmt::join(kOutcomes, ", "));
  if (request.id && (filter.job || filter.outcome))
    return Error("an ID names one run; drop --job and --outcome, or ask for the last");
  return request;
}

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

// A program gets tabs between the fields, and a person columns.
void PrintList(const std::vector<PastRun>& runs) {
  using Line = std::array<std::string, 11>;
  std::vector<Line> lines = {{"id", "started", "seconds", "outcome", "rows", "bytes", "job", "tool",
                              "source", "target", "error"}};
  for (const PastRun& run : std::views::reverse(runs)) {
    lines.push_back({std::to_string(run.id), LocalTime(run.started_at_millis),
                     run.Seconds() ? fmt::format("{:.3f}", *run.Seconds()) : "-", run.outcome,
                     Field(run.rows), Field(run.bytes), Field(run.label.job), run.label.tool,
                     Field(run.label.source), Field(run.label.target), Field(run.error)});
  }
  if (isatty(STDOUT_FILENO) == 0) {
    for (const Line& line : lines) fmt::println("{}", fmt::join(line, "\t"));
    return;
  }
  constexpr size_t kPadded = 8;
  constexpr size_t kTarget = 9;
  std::array<size_t, kPadded> widths = {};
  for (const Line& line : lines) {
    for (size_t i = 0; i < kPadded; ++i) widths[i] = std::max(widths[i], CountCharacters(line[i]));
  }
  for (const Line& line : lines) {
    for (size_t i = 0; i < kPadded; ++i) fmt::print("{:<{}}  ", line[i], widths[i]);
    fmt::println("{}", line[kTarget]);
  }
}

std::string Plain(const Report& value) {
  if (value.is_string()) return Field(value.get<std::string>());
  if (!value.is_object()) return value.dump();
  std::vector<std::string> parts;
  for (const auto& [key, part] : value.items()) {
    if (!part.is_null()) parts.push_back(fmt::format("{} {}", key, Plain(part)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

void PrintFields(const Report& fields) {
  for (const auto& [key, value] : fields.items()) {
    if (key == "transfers") continue;
    // Null has no elements, and a value that is no array has one.
    const Report values = value.is_object() ? Report::array({value}) : value;
    for (std::string name = key; const Report& one : values)
      fmt::println("{:<15}{}", std::exchange(name, ""), Plain(one));
  }
}

Status ShowOne(Store& store, Request request) {
  std::optional<PastRun> run;
  if (request.id) {
    ARROW_ASSIGN_OR_RAISE(run, FindRun(store, *request.id));
  } else {
    request.filter.limit = 1;
    ARROW_ASSIGN_OR_RAISE(const auto runs, ReadRuns(store, request.filter));
    if (!runs.empty()) run = runs[0];
  }
  if (!run) return Error("there is no such run; ladle runs lists those of this home");
  ARROW_ASSIGN_OR_RAISE(const Report report, ReportOf(store, *run));
  if (request.as_json) {
    fmt::println("{}", TextOf(report));
    return Status::OK();
  }
  PrintFields(report);
  for (const Report& transfer : report["transfers"]) {
    fmt::println("");
    PrintFields(transfer);
  }
  return Status::OK();
}

Status PrintRuns(Arguments words) {
  ARROW_ASSIGN_OR_RAISE(const Request request, Parse(words));
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  Store& store = *workspace->store;
  if (request.shows_one) return ShowOne(store, request);
  ARROW_ASSIGN_OR_RAISE(const auto runs, ReadRuns(store, request.filter));
  if (!request.as_json) {
    PrintList(runs);
    return Status::OK();
  }
  for (const PastRun& run : std::views::reverse(runs)) {
    ARROW_ASSIGN_OR_RAISE(const Report report, ReportOf(store, run));
    fmt::println("{}", TextOf(report, /*indent=*/-1));
  }
  return Status::OK();
}

}  // namespace

int RunsCommand(Arguments arguments) {
  if (!arguments.empty() && arguments[0] == "--help") {
    fmt::println("{}", kUsage);
    return 0;
  }
  const Status status = PrintRuns(arguments);
  if (!status.ok()) fmt::println(stderr, "{}", status.message());
  return status.ok() ? 0 : 1;
}

}  // namespace ladle

// `ladle crawl URL TO`.
#include <algorithm>
#include <limits>

#include "base/interrupt.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/copy/side.h"
#include "cli/copy/side_kinds.h"
#include "cli/copy/transfer.h"
#include "crawl/crawler.h"
#include "jobs/secrets.h"
#include "values/numbers.h"

namespace ladle::copy {
namespace {

constexpr Command kCrawlCommand = {
    .name = "crawl",
    .operands = "URL TO",
    .about =
        "Makes rows of web pages, and writes all or none to any target of `ladle copy`.\n"
        "  ladle crawl https://example.com/ quotes.csv --each '//div[@class=\"quote\"]' \\\n"
        "    --field text=span --field tags=.//a --join tags=/ --next '//a[@rel=\"next\"]'",
    .uses = kCrawl | kToAny};

using Fields = std::vector<CrawlSpec::Field>;

Result<std::pair<std::string, std::string>> NameAndValue(std::string_view option,
                                                         const std::string& text) {
  const size_t equals = text.find('=');
  // The first = of a bare XPath is inside its brackets.
  if (equals == 0 || equals == text.npos || text.find_first_of("[@") < equals)
    return Error("{} {}: start it with a column's name and =", option, Shown(text));
  return std::pair(std::string(Trim(text.substr(0, equals))), text.substr(equals + 1));
}

Result<Fields> FieldsOf(const Options& options) {
  Fields fields;
  const auto find = [&](const std::string& name) {
    return std::ranges::find_if(fields,
                                [&](auto& field) { return EqualsIgnoringCase(field.name, name); });
  };
  for (const std::string& text : options.fields) {
    ARROW_ASSIGN_OR_RAISE(const auto field, NameAndValue("--field", text));
    if (find(field.first) != fields.end()) return Error("two --field options name {}", field.first);
    fields.push_back({.name = field.first, .xpath = field.second});
  }
  for (const std::string& text : options.joins) {
    ARROW_ASSIGN_OR_RAISE(const auto join, NameAndValue("--join", text));
    const auto field = find(join.first);
    if (field == fields.end()) return Error("--join names {}, and no --field does", join.first);
    field->separator = join.second;
  }
  return fields;
}

Status SetCount(std::string_view option, const Options::Value& text, int64_t least, int64_t most,
                int64_t& count) {
  if (text) count = ParseInteger(*text).value_or(-1);
  if (count >= least && count <= most) return Status::OK();
  return Error("{} must be a whole number from {} to {}", option, least, most);
}

Result<CrawlSpec> SpecOf(const Options& options) {
  if (!options.each || options.fields.empty())
    return Error("say what the records are with --each, and their columns with --field");
  CrawlSpec spec = {.url = Secret(options.operands[0]),
                    .each = *options.each,
                    .next = options.next,
                    .charset = options.encoding.value_or(""),
                    .takes_empty_pages = options.empty_pages.has_value(),
                    .other_sites = options.sites,
                    .obeys_robots = !options.ignore_robots};
  ARROW_ASSIGN_OR_RAISE(spec.fields, FieldsOf(options));
  if (options.rate) {
    spec.requests_per_second = *options.rate == "unlimited"
                                   ? std::numeric_limits<double>::infinity()
                                   : ParseFloating<double>(*options.rate).value_or(0);
  }
  if (!(spec.requests_per_second >= 0.001))
    return Error("--rate must be a number of requests a second, such as 0.5, or unlimited");
  ARROW_RETURN_NOT_OK(SetCount("--retries", options.retries, 0, 100, spec.retries));
  ARROW_RETURN_NOT_OK(SetCount("--max-pages", options.max_pages, 1, 100'000'000, spec.most_pages));
  ARROW_RETURN_NOT_OK(
      SetCount("--max-page-size", options.max_page_size, 1, 500, spec.most_page_megabytes));
  return spec;
}

Status ShowFirstPage(const CrawlSpec& spec, const std::stop_token& stop) {
  Summary summary;
  ARROW_ASSIGN_OR_RAISE(const auto crawler, crawl::Crawler::Open(spec, summary, stop));
  ARROW_ASSIGN_OR_RAISE(const std::optional<crawl::Page> found, crawler->Next());
  const crawl::Page page = found.value_or(crawl::Page());
  fmt::println("The first page is {}", page.url);
  for (int number = 1; const crawl::Record& record : page.records) {
    fmt::println("record {}", number++);
    for (size_t i = 0; const auto& value : record)
      fmt::println("  {}: {}", spec.fields[i++].name, value ? fmt::format("{:?}", *value) : "NULL");
  }
  for (const std::string& link : page.links) fmt::println("next: {}", link);
  for (const std::string& line : summary.TakeLines()) fmt::println("{}", line);
  if (const Status matched = crawler->CheckAllMatched(); !matched.ok())
    fmt::println("On this page, {}", matched.message());
  fmt::println("");
  return Status::OK();
}

Status Crawl(const Options& options, Workspace& workspace) {
  ARROW_ASSIGN_OR_RAISE(const CrawlSpec spec, SpecOf(options));
  ARROW_ASSIGN_OR_RAISE(const Side to,
                        ParseSide(options.operands[1], Side::Place::kSecond, options));
  ARROW_RETURN_NOT_OK(RefuseUnused(options, kCrawl | to.UseAsTarget()));
  ARROW_ASSIGN_OR_RAISE(JobSpec job, JobOf(options));
  job.from = spec;
  ARROW_RETURN_NOT_OK(SetTarget(to, options, workspace, job));
  const InterruptScope interrupt;
  if (options.dry_run) ARROW_RETURN_NOT_OK(ShowFirstPage(spec, interrupt.token()));
  const RunLabel label = {.tool = std::string(kCrawlCommand.name),
                          .source = WithoutPasswords(options.operands[0]),
                          .target = Labelled(to, TargetTable(options).ValueOr(""))};
  return RunTransfer(job, label, options, workspace, {.stop = interrupt.token()});
}

}  // namespace
}  // namespace ladle::copy

namespace ladle {

int CrawlCommand(Arguments arguments) {
  return copy::RunCommand(copy::kCrawlCommand, arguments, copy::Crawl);
}

}  // namespace ladle

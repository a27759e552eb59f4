// What comes over HTTP: to the server, to the shell, and to a crawl.
#include "crawl/html.h"
#include "crawl/robots.h"
#include "server/http.h"
#include "sqoop2/validation.h"
#include "sqoop2/wire.h"
#include "tests/fuzz/target.h"
#include "tests/sqoop2/filled.h"

namespace ladle::fuzz {
namespace {

using namespace sqoop2;

enum Body : uint8_t { kLinks, kJobs, kDriver, kValidation, kSubmissions, kExceptions, kBodies };

Inputs BodySeeds(const ScratchHome&) {
  const std::vector links = {
      LinkWith(kJdbcConnector, {{jdbc::kProperties, MapValue{{"a", "b c"}}}}),
      LinkWith(kHdfsConnector, {{hdfs::kUri, "hdfs://127.0.0.1:1"}})};
  const sqoop2::Job job = JobWith(kJdbcConnector, kHdfsConnector, {});
  const Submission submission = {
      .job = "j",
      .progress = 0.5,
      .creation_date = 1,
      .from_schema = WireSchema{.columns = {{.name = "c", .type = "DECIMAL"}}}};
  return {Choosing(kLinks, WriteLinks({&links[0], 1}, Secrets::kIncluded)),
          Choosing(kLinks, WriteLinks({&links[1], 1}, Secrets::kIncluded)),
          Choosing(kJobs, WriteJobs({&job, 1}, Secrets::kIncluded)),
          Choosing(kDriver, WriteDriver(TheDriver())),
          Choosing(kValidation, WriteValidation(Validate(job))),
          Choosing(kSubmissions, WriteSubmissions({&submission, 1})),
          Choosing(kExceptions, WriteExceptions(std::vector<Exception>(2)))};
}

Status RestBody(std::string_view input, const ScratchHome&) {
  switch (TakeByte(input) % kBodies) {
    case kLinks: {
      ARROW_ASSIGN_OR_RAISE(const auto links, ReadLinks(input));
      Must(ReadLinks(WriteLinks(links, Secrets::kWithheld)));
      return Status::OK();
    }
    case kJobs: {
      ARROW_ASSIGN_OR_RAISE(const auto jobs, ReadJobs(input));
      Must(ReadJobs(WriteJobs(jobs, Secrets::kWithheld)));
      return Status::OK();
    }
    case kDriver:
      std::ignore = ReadConnectors(input);
      return ReadDriver(input).status();
    case kValidation:
      return ReadValidation(input).status();
    case kSubmissions:
      return ReadSubmissions(input).status();
    default:
      std::ignore = ReadVersion(input);
      return ReadExceptions(input).status();
  }
}

// The target of a request, and then its body.
Status HttpRequest(std::string_view input, const ScratchHome&) {
  Require(FormDecode(FormEncode(input)) == input);
  ARROW_ASSIGN_OR_RAISE(auto request, server::Request::Of("POST", TakeLine(input)));
  server::Match("/api/jobs/*/start", request.path);
  request.body = input;
  ARROW_ASSIGN_OR_RAISE(const nlohmann::json body, request.Json());
  server::JsonResponse(body);
  return Status::OK();
}

// A path, and then the file.
Status RobotsFile(std::string_view input, const ScratchHome&) {
  const std::string_view path = TakeLine(input);
  const crawl::Robots robots(input);
  return robots.Allows(path) ? Status::OK() : Error("it is not allowed");
}

// A Content-Type, and then the page.
Status Page(std::string_view input, const ScratchHome&) {
  const std::string_view content_type = TakeLine(input);
  return crawl::ParseHtml(input, content_type, "").status();
}

}  // namespace

Targets WebTargets() {
  return {
      {"rest_bodies", BodySeeds, RestBody},
      {"requests", Written({"/api/jobs/a%2Fb/start/?x=1+2&y=%C3%A9\n{\"a\":[1,{\"b\":\"c\"}]}"}),
       HttpRequest},
      {"robots",
       Written({"/a/b%2f.html?c\nUser-agent: *\nDisallow: /\n\nuser-agent: Ladle/1 # us\r\n"
                "Disallow: /a*/*.pdf$\nAllow: /é%2F\nCrawl-delay: 1.5\n"}),
       RobotsFile},
      {"pages",
       Written({"text/html; charset=\"gbk\"\n<p>\xD6\xD0</p>",
                "\n<meta http-equiv=content-type content='text/html;charset=latin1'><p>\xE9"}),
       Page}};
}

}  // namespace ladle::fuzz

#include "server/sqoop_api.h"

#include <span>

#include "jobs/workspace.h"
#include "server/submissions.h"
#include "sqoop2/connectors.h"
#include "sqoop2/repository.h"
#include "sqoop2/wire.h"

namespace ladle::server {
namespace {

using sqoop2::ErrorCode;
using sqoop2::Failure;
using sqoop2::Job;
using sqoop2::Link;
using sqoop2::Repository;
using Body = Result<std::string>;

constexpr const char* kContentType = R"(application/json; charset="UTF-8")";
constexpr auto kWithheld = sqoop2::Secrets::kWithheld;

// The client encodes a name twice.
std::string NameIn(const Call& call) {
  return sqoop2::FormDecode(call.arguments[0]).value_or(call.arguments[0]);
}

Handler Answering(std::function<Body(Call&)> answer) {
  return [answer = std::move(answer)](Call& call) -> Result<Response> {
    ARROW_ASSIGN_OR_RAISE(std::string body, answer(call));
    return Response{.content_type = kContentType,
                    .body = std::move(body),
                    .headers = {{"sqoop-error-code", "1000"}, {"sqoop-error-message", "OK"}}};
  };
}

Handler WithRepository(std::function<Body(Call&, Repository&)> answer) {
  return Answering([answer = std::move(answer)](Call& call) -> Body {
    ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
    Repository repository(*workspace);
    return answer(call, repository);
  });
}

Body Done(const Status& status) { return status.ok() ? Body("{}") : status; }

Body Validated(const Result<sqoop2::Validation>& validation) {
  return validation.Map(sqoop2::WriteValidation);
}

template <typename Thing>
Result<Thing> Posted(const Call& call, Result<std::vector<Thing>> (*read)(std::string_view)) {
  if (const auto json = call.request.Json(); !json.ok())
    return Failure(ErrorCode::kInvalidJson, json.status().message());
  ARROW_ASSIGN_OR_RAISE(std::vector<Thing> things, read(call.request.body));
  if (things.size() == 1) return std::move(things[0]);
  return Failure(ErrorCode::kInvalidRequest,
                 fmt::format("The list has {} entries; send exactly one", things.size()));
}

Body GetConnectors(Call& call) {
  if (call.arguments[0] == "all") return sqoop2::WriteConnectors(sqoop2::Connectors());
  ARROW_ASSIGN_OR_RAISE(const auto* connector, sqoop2::FindConnector(NameIn(call)));
  return sqoop2::WriteConnectors({connector, 1});
}

// The connector that a list is cut down to, if any.
Result<std::optional<std::string>> WantedConnector(const Call& call) {
  std::optional<std::string> name = call.request.Query("cname");
  if (name) ARROW_RETURN_NOT_OK(sqoop2::FindConnector(*name));
  return name;
}

Body GetLinks(Call& call, Repository& repository) {
  if (call.arguments[0] != "all") {
    ARROW_ASSIGN_OR_RAISE(const Link link, repository.FindLink(NameIn(call)));
    return sqoop2::WriteLinks({&link, 1}, kWithheld);
  }
  ARROW_ASSIGN_OR_RAISE(const auto wanted, WantedConnector(call));
  ARROW_ASSIGN_OR_RAISE(std::vector<Link> links, repository.Links());
  std::erase_if(links, [&](const Link& link) { return wanted && link.connector != wanted; });
  return sqoop2::WriteLinks(links, kWithheld);
}

Body GetJobs(Call& call, Repository& repository) {
  if (call.arguments[0] != "all") {
    ARROW_ASSIGN_OR_RAISE(const Job job, repository.FindJob(NameIn(call)));
    return sqoop2::WriteJobs({&job, 1}, kWithheld);
  }
  ARROW_ASSIGN_OR_RAISE(const auto wanted, WantedConnector(call));
  ARROW_ASSIGN_OR_RAISE(std::vector<Job> jobs, repository.Jobs());
  std::erase_if(jobs, [&](const Job& job) {
    return wanted && job.from.connector != wanted && job.to.connector != wanted;
  });
  return sqoop2::WriteJobs(jobs, kWithheld);
}

Body SaveLink(Call& call, Repository& repository) {
  ARROW_ASSIGN_OR_RAISE(const Link link, Posted(call, sqoop2::ReadLinks));
  return Validated(call.arguments.empty() ? repository.CreateLink(link, call.caller)
                                          : repository.UpdateLink(NameIn(call), link, call.caller));
}

Body SaveJob(Call& call, Repository& repository) {
  ARROW_ASSIGN_OR_RAISE(const Job job, Posted(call, sqoop2::ReadJobs));
  return Validated(call.arguments.empty() ? repository.CreateJob(job, call.caller)
                                          : repository.UpdateJob(NameIn(call), job, call.caller));
}

Handler Enabling(Status (Repository::*enable)(std::string_view, bool), bool enabled) {
  return WithRepository([=](Call& call, Repository& repository) {
    return Done((repository.*enable)(NameIn(call), enabled));
  });
}

Handler Deleting(Status (Repository::*remove)(std::string_view)) {
  return WithRepository(
      [=](Call& call, Repository& repository) { return Done((repository.*remove)(NameIn(call))); });
}

Body Written(const Result<sqoop2::Submission>& submission) {
  ARROW_RETURN_NOT_OK(submission);
  return sqoop2::WriteSubmissions({&*submission, 1});
}

Body Start(Call& call, Repository& repository) {
  ARROW_ASSIGN_OR_RAISE(const Job job, repository.FindJobToStart(NameIn(call)));
  return Written(StartSubmission(call.store, call.runner, job, call.caller));
}

Body GetSubmissions(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const auto all, ListSubmissions(call.store, call.request.Query("jname")));
  return sqoop2::WriteSubmissions(all);
}

Result<Response> RefuseRoles(Call& /*call*/) {
  return Failure(ErrorCode::kNotAuthorized,
                 "Ladle has no roles or privileges, and would not enforce them; let people in "
                 "with: ladle server token create NAME");
}

}  // namespace

Routes SqoopRoutes() {
  const Handler driver = Answering([](Call&) { return sqoop2::WriteDriver(sqoop2::TheDriver()); });
  Routes routes = {
      {"GET", "/sqoop/v1/job/*/status",
       Answering([](Call& call) { return Written(LatestSubmission(call.store, NameIn(call))); })},
      {"PUT", "/sqoop/v1/job/*/start", WithRepository(Start)},
      {"PUT", "/sqoop/v1/job/*/stop",
       Answering([](Call& call) { return Written(StopSubmission(call.store, NameIn(call))); })},
      {"GET", "/sqoop/v1/submissions", Answering(GetSubmissions)},

      {"GET", "/sqoop/version",
       Answering([](Call&) { return sqoop2::WriteVersion(sqoop2::OwnVersion()); })},
      {"GET", "/sqoop/v1/connector/*", Answering(GetConnectors)},
      {"GET", "/sqoop/v1/configurable/connector/*", Answering(GetConnectors)},
      {"GET", "/sqoop/v1/driver", driver},
      {"GET", "/sqoop/v1/driver/all", driver},
      {"GET", "/sqoop/v1/configurable/driver", driver},

      {"GET", "/sqoop/v1/link/*", WithRepository(GetLinks)},
      {"POST", "/sqoop/v1/link", WithRepository(SaveLink)},
      {"PUT", "/sqoop/v1/link/*", WithRepository(SaveLink)},
      {"PUT", "/sqoop/v1/link/*/enable", Enabling(&Repository::EnableLink, true)},
      {"PUT", "/sqoop/v1/link/*/disable", Enabling(&Repository::EnableLink, false)},
      {"DELETE", "/sqoop/v1/link/*", Deleting(&Repository::DeleteLink)},

      {"GET", "/sqoop/v1/job/*", WithRepository(GetJobs)},
      {"POST", "/sqoop/v1/job", WithRepository(SaveJob)},
      {"PUT", "/sqoop/v1/job/*", WithRepository(SaveJob)},
      {"PUT", "/sqoop/v1/job/*/enable", Enabling(&Repository::EnableJob, true)},
      {"PUT", "/sqoop/v1/job/*/disable", Enabling(&Repository::EnableJob, false)},
      {"DELETE", "/sqoop/v1/job/*", Deleting(&Repository::DeleteJob)},
  };
  for (const char* method : {"GET", "POST", "PUT", "DELETE"}) {
    routes.push_back({method, "/sqoop/v1/authorization/*", RefuseRoles});
    routes.push_back({method, "/sqoop/v1/authorization/*/*", RefuseRoles});
  }
  return routes;
}

bool IsSqoopCall(const Request& request) {
  return !request.path.empty() && request.path[0] == "sqoop";
}

Response SqoopFailure(const Request& request, int status, const Status& failure) {
  const bool is_denial = status == 401 || status == 403;
  ErrorCode code = sqoop2::CodeOf(failure);
  if (is_denial) code = ErrorCode::kNotAuthorized;
  if (status == 404 || status == 413) code = ErrorCode::kInvalidRequest;
  if (status == 405) code = ErrorCode::kUnsupportedMethod;
  const sqoop2::Exception exception = sqoop2::ExceptionOf(Failure(code, failure.message()));
  // Sqoop's own client shows the reason of a 500 only.
  const bool is_java = request.Header("user-agent").value_or("").starts_with("Java/");
  return {.status = status == 405 || (is_denial && !is_java) ? status : 500,
          .content_type = kContentType,
          .body = sqoop2::WriteExceptions({&exception, 1}),
          .headers = {{"sqoop-error-code", "2000"},
                      {"sqoop-error-message", "ERROR"},
                      {"sqoop-internal-error-code", exception.code},
                      {"sqoop-internal-error-message", exception.code_message}}};
}

}  // namespace ladle::server

#include "server/dispatcher.h"

#include <fmt/ranges.h>

#include "base/confinement.h"
#include "base/strings.h"
#include "server/log.h"
#include "server/sqoop_api.h"
#include "server/tokens.h"

namespace ladle::server {
namespace {

// Each keeps a cache of pages.
constexpr size_t kMostIdleStores = 16;

Response Refuse(const Request& request, int status, const Status& failure) {
  Response response = IsSqoopCall(request) ? SqoopFailure(request, status, failure)
                                           : ErrorResponse(status, failure.message());
  if (response.status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

Response Refuse(const Request& request, const Refusal& refusal) {
  return Refuse(request, refusal.status, Error("{}", refusal.message));
}

std::string PathOf(const Request& request) {
  const std::string path = fmt::format("/{}", fmt::join(request.path, "/"));
  // A token may have been put in the wrong place.
  return Shown(path.substr(0, path.find(kTokenPrefix)));
}

}  // namespace

Response Dispatcher::Respond(Arrival arrival) {
  Result<Request> parsed = Request::Of(arrival.method, arrival.target);
  if (!parsed.ok()) return ErrorResponse(400, parsed.status().message());
  Request& request = *parsed;
  request.headers = std::move(arrival.headers);
  std::string caller;
  Response response;
  try {
    Result<Response> answer = Admit(arrival, request, caller);
    response = answer.ok() ? *std::move(answer) : Refuse(request, 400, answer.status());
  } catch (const nlohmann::json::exception&) {
    response = Refuse(request, {400, "the body lacks a key, or has a value of the wrong type"});
  } catch (const std::exception& error) {
    response = Refuse(request, {500, fmt::format("the server has a fault: {}", error.what())});
  }
  traffic_.Count(response.status);
  if (response.status >= 400 || (request.method != "GET" && request.method != "OPTIONS")) {
    Log(fmt::format("{} {} {} {} {}", arrival.client, caller.empty() ? "-" : caller, request.method,
                    PathOf(request), response.status));
  }
  return response;
}

Result<Response> Dispatcher::Admit(const Arrival& arrival, Request& request, std::string& caller) {
  const Credentials credentials = {.token = TakeToken(request),
                                   .is_from_owner = arrival.is_from_owner};
  if (const auto refusal = CheckOrigin(request)) return Refuse(request, *refusal);
  // Sqoop's client asks so before each call, and takes any other answer for a call for Kerberos.
  if (request.method == "OPTIONS") return Response();

  const Route* route = nullptr;
  std::vector<std::string> arguments;
  bool has_other_method = false;
  for (const Route& candidate : routes_) {
    auto matched = Match(candidate.pattern, request.path);
    if (!matched) continue;
    if (candidate.method == request.method) {
      route = &candidate;
      arguments = *std::move(matched);
      break;
    }
    has_other_method = true;
  }

  ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<Store> store, BorrowStore());
  if (route == nullptr || !route->is_public) {
    ARROW_ASSIGN_OR_RAISE(auto identity, Identify(request, credentials, owner_, *store));
    if (const auto* refusal = std::get_if<Refusal>(&identity)) return Refuse(request, *refusal);
    caller = std::get<std::string>(std::move(identity));
  }
  if (route == nullptr) {
    return Refuse(request, has_other_method ? 405 : 404,
                  Error("the server has no {} {}; check the {}", request.method, PathOf(request),
                        has_other_method ? "method" : "path"));
  }
  if (const Status read = arrival.read_body().Value(&request.body); !read.ok())
    return Refuse(request, read.IsCapacityError() ? 413 : 400, read);

  const ReachScope scope(ReachOf(caller));
  Call call = {.request = request,
               .arguments = std::move(arguments),
               .caller = caller,
               .settings = settings_,
               .store = *store,
               .runner = runner_,
               .is_abandoned = arrival.is_abandoned};
  return route->handler(call);
}

Result<std::shared_ptr<Store>> Dispatcher::BorrowStore() {
  std::unique_ptr<Store> store;
  if (const std::scoped_lock lock(mutex_); !idle_stores_.empty()) {
    store = std::move(idle_stores_.back());
    idle_stores_.pop_back();
  }
  if (store == nullptr) ARROW_RETURN_NOT_OK(Store::Open(settings_.home).Value(&store));
  return std::shared_ptr<Store>(store.release(), [this](Store* borrowed) {
    std::unique_ptr<Store> back(borrowed);
    // An exception may have left a transaction open.
    if (std::uncaught_exceptions() > 0) return;
    const std::scoped_lock lock(mutex_);
    if (idle_stores_.size() < kMostIdleStores) idle_stores_.push_back(std::move(back));
  });
}

}  // namespace ladle::server

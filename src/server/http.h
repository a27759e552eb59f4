// What a handler takes and gives. The listener has already decided who the caller is, checked Host
// and Origin, and confined the thread (base/confinement.h). It adds the security headers.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/settings.h"
#include "base/status.h"
#include "store/store.h"

namespace ladle::server {

class Runner;

inline constexpr size_t kMaxBodyBytes = size_t{1} << 20;
inline constexpr int kMaxJsonDepth = 32;

struct Request {
  std::string method;                          // HEAD comes as GET.
  std::vector<std::string> path;               // Decoded one by one. No final slash counts.
  std::map<std::string, std::string> query;    // Decoded. The first of a name counts.
  std::map<std::string, std::string> headers;  // By name in lower case.
  std::string body;

  // Reads the path and the query from what a request line has.
  static Result<Request> Of(std::string method, std::string_view target);

  std::optional<std::string> Query(const std::string& name) const;
  std::optional<std::string> Header(const std::string& name) const;
  // Refuses a body that is not a JSON object, or is nested deeper than kMaxJsonDepth.
  Result<nlohmann::json> Json() const;
};

struct Response {
  int status = 200;
  std::string content_type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

// Bytes that are not UTF-8 become U+FFFD.
Response JsonResponse(const nlohmann::json& body, int status = 200);
// {"error": message}
Response ErrorResponse(int status, std::string_view message);

// One request, on a thread of its own, so a handler may wait. A handler that needs files calls
// Workspace::Open(), as a command does.
struct Call {
  const Request& request;
  // What the pattern's stars matched.
  std::vector<std::string> arguments;
  // The owner's login, or token:NAME. Save links, jobs and schedules and start runs and children
  // under exactly this name: it decides what they may reach.
  std::string caller;
  const Settings& settings;
  Store& store;  // This call's alone.
  Runner& runner;
  // Whether the client has hung up, for a handler that waits long.
  std::function<bool()> is_abandoned;
};

// A failure is answered with 400 and ErrorResponse(); under /sqoop, in Sqoop 2's shape.
using Handler = std::function<Result<Response>(Call&)>;

struct Route {
  std::string method;
  std::string pattern;  // Such as /api/jobs/*/start. A star is one segment. The first match counts.
  Handler handler;
  // Served to anyone, with an empty caller: only for the console's own files. Any other route
  // answers a stranger with 401; the page then asks for a token, and sends it with each call as
  // "Authorization: Bearer TOKEN". There are no cookies, as other ports of a host would get them.
  bool is_public = false;
};

// server/server.cc gathers these from each part.
using Routes = std::vector<Route>;

// What the stars of `pattern` match, if the path fits it.
std::optional<std::vector<std::string>> Match(std::string_view pattern,
                                              const std::vector<std::string>& path);

}  // namespace ladle::server

#include "server/http.h"

#include <algorithm>

#include "base/strings.h"
#include "sqoop2/wire.h"

namespace ladle::server {
namespace {

std::optional<std::string> Find(const std::map<std::string, std::string>& values,
                                const std::string& name) {
  const auto found = values.find(name);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

// Copying or printing a value would recurse once for each level.
bool IsNestedTooDeep(std::string_view json) {
  int depth = 0;
  bool is_in_string = false;
  for (size_t i = 0; i < json.size() && depth <= kMaxJsonDepth; ++i) {
    const char c = json[i];
    if (c == '"') {
      is_in_string = !is_in_string;
    } else if (is_in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      ++depth;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return depth > kMaxJsonDepth;
}

}  // namespace

Result<Request> Request::Of(std::string method, std::string_view target) {
  const Status malformed =
      Error("the URL has a % without two hex digits after it; write a percent sign as %25");
  Request request = {.method = method == "HEAD" ? "GET" : std::move(method)};
  const size_t question = std::min(target.find('?'), target.size());
  for (const std::string_view segment : SplitOn(target.substr(0, question), '/')) {
    std::optional<std::string> decoded = PercentDecode(segment);
    if (!decoded) return malformed;
    if (!decoded->empty()) request.path.push_back(*std::move(decoded));
  }
  if (question == target.size()) return request;
  for (const std::string_view pair : SplitOn(target.substr(question + 1), '&')) {
    const size_t equals = pair.find('=');
    const auto name = sqoop2::FormDecode(pair.substr(0, equals));
    const auto value = sqoop2::FormDecode(equals == pair.npos ? "" : pair.substr(equals + 1));
    if (!name || !value) return malformed;
    request.query.emplace(*name, *value);
  }
  return request;
}

std::optional<std::string> Request::Query(const std::string& name) const {
  return Find(query, name);
}

std::optional<std::string> Request::Header(const std::string& name) const {
  return Find(headers, name);
}

Result<nlohmann::json> Request::Json() const try {
  if (IsNestedTooDeep(body))
    return Error("the body is nested more than {} deep; send flatter JSON", kMaxJsonDepth);
  nlohmann::json value = nlohmann::json::parse(body);
  if (!value.is_object()) return Error("the body must be a JSON object, in braces");
  return value;
} catch (const nlohmann::json::parse_error& error) {
  // The library's own words would quote the body, which may hold a password.
  return Error("the body is not JSON: it goes wrong at byte {} of {}; correct it there",
               std::min(error.byte, body.size()), body.size());
} catch (const nlohmann::json::out_of_range&) {
  return Error("the body has a number that is too large; send a smaller one");
}

Response JsonResponse(const nlohmann::json& body, int status) {
  return {.status = status,
          .content_type = "application/json",
          .body = body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)};
}

Response ErrorResponse(int status, std::string_view message) {
  return JsonResponse({{"error", message}}, status);
}

std::optional<std::vector<std::string>> Match(std::string_view pattern,
                                              const std::vector<std::string>& path) {
  std::vector<std::string> arguments;
  auto segment = path.begin();
  for (const std::string_view wanted : SplitOn(pattern, '/')) {
    if (wanted.empty()) continue;
    if (segment == path.end() || (wanted != "*" && wanted != *segment)) return std::nullopt;
    if (wanted == "*") arguments.push_back(*segment);
    ++segment;
  }
  if (segment != path.end()) return std::nullopt;
  return arguments;
}

}  // namespace ladle::server

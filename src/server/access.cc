#include "server/access.h"

#include <algorithm>
#include <array>

#include "base/confinement.h"
#include "base/strings.h"
#include "server/peer.h"
#include "server/tokens.h"

namespace ladle::server {
namespace {

// Signs that a process of the owner's speaks for someone else: a proxy, or a job that has been
// given the server's own address as that of a file system.
constexpr auto kRelayHeaders =
    std::to_array<const char*>({"forwarded", "via", "x-forwarded-for", "x-forwarded-host",
                                "x-real-ip", "amz-sdk-invocation-id", kConfinedHeader});

// Any other name may be one that another site has pointed at loopback. The port is free, for
// tunnels.
bool NamesLoopback(std::string_view host) {
  const size_t colon = host.rfind(':');
  if (colon != host.npos && host.find_first_not_of("0123456789", colon + 1) == host.npos)
    host = host.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return EqualsIgnoringCase(host, "localhost") || IsLoopbackAddress(std::string(host));
}

}  // namespace

std::optional<Secret> TakeToken(Request& request) {
  std::optional<Secret> token;
  if (const auto header = request.headers.extract("authorization")) {
    constexpr std::string_view kScheme = "bearer ";
    const std::string_view value = header.mapped();
    const bool is_bearer = EqualsIgnoringCase(value.substr(0, kScheme.size()), kScheme);
    token = Secret(is_bearer ? std::string(Trim(value.substr(kScheme.size()))) : "");
  }
  if (!request.path.empty() && request.path[0].starts_with(kTokenPrefix)) {
    token = Secret(request.path[0]);
    request.path.erase(request.path.begin());
  }
  return token;
}

std::optional<Refusal> CheckOrigin(const Request& request) {
  const std::string host = request.Header("host").value_or("");
  const auto origin = request.Header("origin");
  const std::string site = request.Header("sec-fetch-site").value_or("none");
  // A link to the console may be followed.
  const bool is_link = request.method == "GET" && request.path.empty() &&
                       request.Header("sec-fetch-dest") == "document";
  if ((!origin || EqualsIgnoringCase(*origin, "http://" + host) ||
       EqualsIgnoringCase(*origin, "https://" + host)) &&
      (site == "none" || site == "same-origin" || is_link)) {
    return std::nullopt;
  }
  return Refusal{403,
                 "a page of another site cannot call this server; open the server's own console"};
}

Result<std::variant<std::string, Refusal>> Identify(const Request& request,
                                                    const Credentials& credentials,
                                                    const std::string& owner, Store& store) {
  if (credentials.token) {
    ARROW_ASSIGN_OR_RAISE(const auto name, NameOfToken(store, *credentials.token));
    if (name) return fmt::format("{}{}", kTokenCallerPrefix, *name);
    return Refusal{401,
                   "the token is wrong, or has been revoked; the server's owner makes one with: "
                   "ladle server token create NAME"};
  }
  const bool is_relayed = std::ranges::any_of(
      kRelayHeaders, [&](const char* name) { return request.headers.contains(name); });
  if (!credentials.is_from_owner || is_relayed) {
    return Refusal{401,
                   "only the user who started the server needs no token, and only on loopback; "
                   "that user makes one with: ladle server token create NAME"};
  }
  if (!NamesLoopback(request.Header("host").value_or(""))) {
    return Refusal{403,
                   "the request names another host; call the server as localhost, or send a token"};
  }
  return owner;
}

}  // namespace ladle::server

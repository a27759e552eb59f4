#include "shell/client.h"

#include <algorithm>
#include <cctype>
#include <chrono>

#include "base/interrupt.h"
#include "base/strings.h"
#include "fs/url.h"
#include "jobs/secrets.h"
#include "net/http.h"
#include "sqoop2/wire.h"
#include "values/numbers.h"

namespace ladle::shell {
namespace {

using namespace sqoop2;

struct Thrown final : arrow::StatusDetail {
  explicit Thrown(std::vector<Exception> of) : chain(std::move(of)) {}
  const char* type_id() const override { return "ladle::shell::Thrown"; }
  std::string ToString() const override { return chain.front().ToString(); }

  std::vector<Exception> chain;
};

Status Throw(std::vector<Exception> chain) {
  const auto thrown = std::make_shared<Thrown>(std::move(chain));
  return Status::IOError(thrown->ToString()).WithDetail(thrown);
}

Status Throw(std::string message) {
  return Throw({Exception{.class_name = "", .message = std::move(message)}});
}

std::string EncodedTwice(std::string_view name) { return FormEncode(FormEncode(name)); }

// A real server decodes these twice, too, and Ladle's once.
Result<std::string> QueryValue(const Client& client, std::string_view value) {
  if (FormDecode(value) == value) return FormEncode(value);
  ARROW_ASSIGN_OR_RAISE(const VersionInfo server, client.GetVersion());
  return IsLadle(server) ? FormEncode(value) : EncodedTwice(value);
}

bool IsMadeOf(std::string_view text, std::string_view signs) {
  return !text.empty() && std::ranges::all_of(text, [&](unsigned char c) {
    return (c < 0x80 && std::isalnum(c) != 0) || signs.find(static_cast<char>(c)) != signs.npos;
  });
}

Status Refusal(const HttpResponse& response, const Client& client) {
  const std::string url = WithoutPasswords(client.address.Url());
  if (response.status == 401) {
    const auto scheme = response.headers.find("www-authenticate");
    if (scheme != response.headers.end() && scheme->second.starts_with("Negotiate")) {
      return Throw(fmt::format("{} wants Kerberos, which this shell does not speak", url));
    }
    return Throw(
        fmt::format("{} {}; set LADLE_TOKEN to one that its owner made, or name a file "
                    "that holds one with --token-file",
                    url, client.token ? "does not know this token" : "wants a token"));
  }
  if (auto chain = ReadExceptions(response.body); chain.ok()) return Throw(std::move(*chain));
  return Throw(fmt::format(
      "{} answered with HTTP status {}, and not as Sqoop 2 does; check the port, --webapp and "
      "--tls of 'set server'",
      url, response.status));
}

template <typename T>
Result<T> Understood(const Result<std::string>& body, Result<T> (*read)(std::string_view)) {
  ARROW_RETURN_NOT_OK(body.status());
  Result<T> value = read(*body);
  if (value.ok()) return value;
  return Throw(fmt::format("the server's answer is not Sqoop 2's ({}); check 'show server'",
                           ExceptionOf(value.status()).ToString()));
}

template <typename T>
Result<T> Only(Result<std::vector<T>> list) {
  ARROW_RETURN_NOT_OK(list.status());
  if (list->size() == 1) return std::move(list->front());
  return Throw(fmt::format("the server answered with {} things, and one was due", list->size()));
}

// The path of the name "all" gives every one.
template <typename T>
Result<T> OnlyNamed(Result<std::vector<T>> list, std::string_view name) {
  if (list.ok()) std::erase_if(*list, [&](const T& item) { return item.name != name; });
  return Only(std::move(list));
}

template <typename T>
Result<std::vector<std::string>> NamesIn(const Result<std::vector<T>>& list) {
  ARROW_RETURN_NOT_OK(list.status());
  std::vector<std::string> names;
  for (const T& item : *list) names.push_back(item.name);
  return names;
}

Query Filter(const char* key, const std::optional<std::string>& value) {
  return value ? Query{{key, *value}} : Query();
}

Result<Validation> Post(const Client& client, std::string_view kind, std::string_view body,
                        const std::optional<std::string>& old_name) {
  const std::string path = PathOf(kind, old_name.value_or(""));
  return Understood(client.Call(old_name ? "PUT" : "POST", path, {}, body), ReadValidation);
}

}  // namespace

Address Address::OfEnvironment() {
  const Address usual;
  return {.protocol = EnvironmentVariable("SQOOP2_PROTOCOL").value_or(usual.protocol),
          .host = EnvironmentVariable("SQOOP2_HOST").value_or(usual.host),
          .port = EnvironmentVariable("SQOOP2_PORT").value_or(usual.port),
          .webapp = EnvironmentVariable("SQOOP2_WEBAPP").value_or(usual.webapp)};
}

Result<Address> Address::OfUrl(std::string_view text) {
  const ladle::Url url = ladle::Url::Parse(text);
  if (url.authority.empty() || url.authority.find('@') != text.npos) {
    return InvalidInvocation("write the URL as http://HOST:PORT/WEBAPP, with no login in it");
  }
  Address address = {.protocol = url.scheme, .host = std::string(url.authority)};
  if (const size_t colon = url.authority.rfind(':');
      colon != text.npos && !url.authority.ends_with(']')) {
    address.host = url.authority.substr(0, colon);
    address.port = url.authority.substr(colon + 1);
  }
  if (const size_t first = url.path.find_first_not_of('/'); first != text.npos) {
    address.webapp = url.path.substr(first, url.path.find_last_not_of('/') + 1 - first);
  }
  return address;
}

Status Address::Check() const {
  const auto wrong = [](const char* part, std::string_view value, const char* wanted) {
    return InvalidInvocation(fmt::format("the server's {} is {}; {}", part, Shown(value), wanted));
  };
  if (protocol != "http" && protocol != "https") {
    return wrong("protocol", protocol, "it must be http or https");
  }
  const bool is_ipv6 = host.starts_with('[') || std::ranges::count(host, ':') > 1;
  if (!IsMadeOf(host, is_ipv6 ? "[:.]" : "._-")) {
    return wrong("host", host, "give a name or an address alone, or else use --url");
  }
  if (const auto number = ParseUnsigned(port); !number || *number < 1 || *number > 65535) {
    return wrong("port", port, "it must be from 1 to 65535");
  }
  if (!IsMadeOf(webapp, "._-/")) return wrong("webapp", webapp, "it is usually sqoop");
  return Status::OK();
}

std::string Address::Url() const {
  const bool needs_brackets = host.find(':') != host.npos && !host.starts_with('[');
  return fmt::format("{}://{}:{}/{}/", protocol, needs_brackets ? '[' + host + ']' : host, port,
                     webapp);
}

Result<std::string> Client::Call(std::string method, std::string_view path, const Query& query,
                                 std::string_view body) const {
  ARROW_RETURN_NOT_OK(address.Check());
  std::string url = fmt::format("{}{}?user.name={}", address.Url(), path, FormEncode(user));
  for (const auto& [key, value] : query) {
    ARROW_ASSIGN_OR_RAISE(const std::string encoded, QueryValue(*this, value));
    url += fmt::format("&{}={}", key, encoded);
  }
  const InterruptScope interrupt;
  HttpRequest request = {.method = std::move(method),
                         .url = std::move(url),
                         .headers = {{"Content-Type", "application/json"}},
                         .body = body,
                         .stop = interrupt.token()};
  // A real server may answer a start only once the run has ended.
  if (request.method != "GET") request.stall_timeout = std::chrono::milliseconds(0);
  if (token) request.authorization = [&] { return Secret("Bearer " + token->Reveal()); };
  // A connection of its own, as a call on a kept one may be sent twice.
  HttpClient http({.ca_certificates = trust.certificates,
                   .trust_remedy = "name its certificate with 'set truststore --truststore FILE'"});
  Result<HttpResponse> response = http.Send(request);
  ARROW_RETURN_NOT_OK(CheckStop(request.stop));
  if (IsTransient(response.status())) {
    return Throw(fmt::format(
        "{}. If no server runs at {}, start one with 'sqoop2-server start' or 'ladle server "
        "start', or choose another with 'set server'{}",
        response.status().message(), WithoutPasswords(address.Url()),
        address.protocol == "http" ? ". One that speaks HTTPS needs 'set server --tls'" : ""));
  }
  if (!response.ok()) return Throw(response.status().message());
  if (response->status != 200) return Refusal(*response, *this);
  return std::move(response->body);
}

Result<VersionInfo> Client::GetVersion() const {
  return Understood(Call("GET", "version"), ReadVersion);
}

Result<Driver> Client::GetDriver() const {
  return Understood(Call("GET", "v1/driver/"), ReadDriver);
}

Result<std::vector<Connector>> Client::GetConnectors() const {
  return Understood(Call("GET", "v1/connector/all"), ReadConnectors);
}

Result<Connector> Client::GetConnector(std::string_view name) const {
  return OnlyNamed(Understood(Call("GET", PathOf("connector", name)), ReadConnectors), name);
}

Result<std::vector<Link>> Client::GetLinks() const {
  return Understood(Call("GET", "v1/link/all"), ReadLinks);
}

Result<Link> Client::GetLink(std::string_view name) const {
  return OnlyNamed(Understood(Call("GET", PathOf("link", name)), ReadLinks), name);
}

Result<std::vector<Job>> Client::GetJobs(const std::optional<std::string>& connector) const {
  return Understood(Call("GET", "v1/job/all", Filter("cname", connector)), ReadJobs);
}

Result<Job> Client::GetJob(std::string_view name) const {
  return OnlyNamed(Understood(Call("GET", PathOf("job", name)), ReadJobs), name);
}

Result<std::vector<std::string>> Client::GetNames(Names kind) const {
  switch (kind) {
    case Names::kConnector:
      return NamesIn(GetConnectors());
    case Names::kLink:
      return NamesIn(GetLinks());
    case Names::kJob:
      return NamesIn(GetJobs());
    case Names::kOther:
      break;
  }
  return std::vector<std::string>();
}

Result<Validation> Client::Save(const Link& link,
                                const std::optional<std::string>& old_name) const {
  return Post(*this, "link", WriteLinks({&link, 1}, Secrets::kIncluded), old_name);
}

Result<Validation> Client::Save(const Job& job, const std::optional<std::string>& old_name) const {
  return Post(*this, "job", WriteJobs({&job, 1}, Secrets::kIncluded), old_name);
}

Result<Submission> Client::AskOfJob(std::string_view job, std::string_view action) const {
  const std::string path = fmt::format("{}/{}", PathOf("job", job), action);
  return Only(Understood(Call(action == "status" ? "GET" : "PUT", path), ReadSubmissions));
}

Result<std::vector<Submission>> Client::GetSubmissions(
    const std::optional<std::string>& job) const {
  return Understood(Call("GET", "v1/submissions/", Filter("jname", job)), ReadSubmissions);
}

std::string PathOf(std::string_view kind, std::string_view name) {
  // A path would lose a segment of dots.
  if (name == "." || name == "..") return fmt::format("v1/{}/%252E{}", kind, name.substr(1));
  return fmt::format("v1/{}/{}", kind, EncodedTwice(name));
}

const std::vector<Exception>* ExceptionsOf(const Status& failure) {
  const auto* thrown = dynamic_cast<const Thrown*>(failure.detail().get());
  return thrown != nullptr ? &thrown->chain : nullptr;
}

}  // namespace ladle::shell

#include "net/thrift_http.h"

#include "net/http.h"
#include "net/kerberos.h"

namespace ladle::thrift {
namespace {

constexpr int kOk = 200;
constexpr int kUnauthorized = 401;

HttpAuthorization AuthorizationFor(const Endpoint& endpoint) {
  if (const auto* login = std::get_if<net::PasswordLogin>(&endpoint.login))
    return BasicAuthorization(login->user, login->password);
  const auto* login = std::get_if<net::KerberosLogin>(&endpoint.login);
  if (login == nullptr) return {};
  return NegotiateAuthorization([service = net::ServicePrincipal(login->service, endpoint.host),
                                 keytab = login->keytab]() -> Result<std::string> {
    ARROW_ASSIGN_OR_RAISE(const auto context, net::KerberosContext::Start(service, keytab));
    return context->Step("");
  });
}

class HttpChannel final : public net::Channel {
 public:
  explicit HttpChannel(const Endpoint& endpoint)
      : client_({.connect_timeout = endpoint.connect_timeout,
                 .ca_certificates = endpoint.tls.value_or(net::Trust()).certificates,
                 .trust_remedy = "give its authority in a trust store or SSL_CERT_FILE",
                 .max_body_bytes = net::kMostMessageBytes}),
        authorization_(AuthorizationFor(endpoint)),
        path_(endpoint.http->path) {
    request_.method = "POST";
    request_.url = fmt::format("{}://{}/{}", endpoint.tls ? "https" : "http", endpoint.Address(),
                               PercentEncode(path_, "/"));
    request_.headers = {{"Content-Type", "application/x-thrift"},
                        {"Accept", "application/x-thrift"},
                        {"X-XSRF-HEADER", "true"},
                        {"X-CSRF-TOKEN", "true"}};
    for (const auto& [name, value] : endpoint.http->headers)
      request_.headers.emplace_back(name, value.Reveal());
    std::vector<std::string> cookies;
    for (const auto& [name, value] : endpoint.http->cookies)
      cookies.push_back(name + "=" + value.Reveal());
    if (!cookies.empty())
      request_.headers.emplace_back("Cookie", fmt::to_string(fmt::join(cookies, "; ")));
  }

  Status Send(std::string_view message, const net::Patience& patience) override {
    request_.body = message;
    request_.stop = patience.stop;
    request_.stall_timeout = patience.silence;
    // A cookie spares the server a login for each call. A call that it refuses has not been run.
    ARROW_ASSIGN_OR_RAISE(HttpResponse response, Post(/*logs_in=*/!has_cookie_));
    if (response.status == kUnauthorized && has_cookie_) {
      ARROW_ASSIGN_OR_RAISE(response, Post(/*logs_in=*/true));
    }
    if (response.status == kUnauthorized)
      return Status::IOError("the server refused the login (HTTP 401)");
    if (response.status != kOk)
      return Status::IOError("the server answered HTTP ", response.status, " for /", path_);
    has_cookie_ |= response.headers.contains("set-cookie");
    reply_ = std::move(response.body);
    has_reply_ = !reply_.empty();
    return Status::OK();
  }

  Result<std::string_view> Receive(const net::Patience& /*patience*/) override {
    if (!std::exchange(has_reply_, false)) return Status::IOError("the reply is cut short");
    return reply_;
  }

 private:
  Result<HttpResponse> Post(bool logs_in) {
    request_.authorization = logs_in ? authorization_ : nullptr;
    Result<HttpResponse> response = client_.Send(request_);
    if (!IsTransient(response.status())) return response;
    return Status::IOError(response.status().message());
  }

  HttpClient client_;
  HttpAuthorization authorization_;
  std::string path_;
  HttpRequest request_;
  bool has_cookie_ = false;
  std::string reply_;
  bool has_reply_ = false;
};

}  // namespace

std::unique_ptr<net::Channel> HttpChannelTo(const Endpoint& endpoint) {
  return std::make_unique<HttpChannel>(endpoint);
}

}  // namespace ladle::thrift

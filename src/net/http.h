// An HTTP client that keeps its connections alive. It speaks only http and https, always checks
// certificates, and follows no redirect. As Java's clients do, it ignores http_proxy by default.
//
// Any answer is a success, whatever its status. A failure names the host and port, and never the
// rest of the URL, which may hold a token. It is Transient() if the network or the server may
// recover.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/secret.h"
#include "base/status.h"

namespace ladle {

struct HttpOptions {
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(20);
  // How long to wait while no byte moves. Zero for ever.
  std::chrono::milliseconds stall_timeout = std::chrono::seconds(60);
  std::string ca_file;          // PEM. Empty for TrustedAuthoritiesFile().
  std::string ca_certificates;  // PEM, in place of a file.
  // What to tell a user whose server's certificate is not trusted.
  std::string trust_remedy = "name its authority's PEM file in SSL_CERT_FILE";
  Secret proxy_url;  // With any user and password. Empty for none.
  // For an answer that is taken whole.
  int64_t max_body_bytes = int64_t{1} << 30;
  std::string size_remedy = "check that this is the right server";
  // Asks for compressed answers and unpacks them, and honours http_proxy and its kin.
  bool is_for_the_web = false;
};

// Makes the value of one request's Authorization header.
using HttpAuthorization = std::function<Result<Secret>()>;

HttpAuthorization BasicAuthorization(std::string_view user, const Secret& password);
// `first_token` starts a new GSSAPI context each time, since a server refuses a token's replay.
HttpAuthorization NegotiateAuthorization(std::function<Result<std::string>()> first_token);

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string_view body;
  std::optional<std::chrono::milliseconds> stall_timeout;  // In place of the client's.
  HttpAuthorization authorization;  // Empty for none. Cookies are always kept and sent back.
  std::stop_token stop;
  // For a caller that has no token, and must clean up after Ctrl-C: from then on, a server that is
  // silent gets only a moment.
  bool yields_to_interrupt = false;
};

struct HttpResponse {
  int status = 0;
  std::map<std::string, std::string, std::less<>> headers;  // By name, in lower case.
  std::string body;
};

// One request under way, for one thread at a time. Destroying it early drops the connection.
class HttpExchange {
 public:
  virtual ~HttpExchange() = default;

  // Sends more of an upload. Also fails if the server answers early; Finish() then has the answer.
  virtual Status Write(std::string_view bytes) = 0;
  // Ends an upload, and waits for the answer's headers.
  virtual Result<int> AwaitStatus() = 0;
  // The next bytes of the answer's body. Comes short only at its end.
  virtual Result<size_t> Read(std::span<char> out) = 0;
  // Ends an upload, and waits for the answer with what is unread of its body.
  virtual Result<HttpResponse> Finish() = 0;
};

// Thread-safe. It must outlive its exchanges.
class HttpClient {
 public:
  explicit HttpClient(HttpOptions options = {});
  ~HttpClient();

  // A POST is never sent twice. Another method is, if a kept connection turns out to be dead.
  Result<HttpResponse> Send(const HttpRequest& request);
  // For an answer that is read piece by piece. The request's body must outlive the exchange.
  Result<std::unique_ptr<HttpExchange>> Download(const HttpRequest& request);
  // For a body that is written piece by piece, in place of the request's. It is sent in chunks
  // unless `size` is known.
  Result<std::unique_ptr<HttpExchange>> Upload(const HttpRequest& request,
                                               std::optional<int64_t> size = {});

 private:
  class Pool;
  class Exchange;

  std::unique_ptr<Pool> pool_;
};

// Encodes all but letters, digits, -._~ and the characters in `kept`.
std::string PercentEncode(std::string_view text, std::string_view kept = "");

// The host and port of an http or https URL, as messages show them.
Result<std::string> HttpServerOf(const std::string& url);

}  // namespace ladle

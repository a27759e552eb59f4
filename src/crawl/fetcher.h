#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stop_token>
#include <string>

#include "base/status.h"
#include "crawl/address.h"
#include "crawl/robots.h"
#include "crawl/spec.h"
#include "net/http.h"

namespace ladle::crawl {

struct Download {
  Address address;  // After any redirects.
  HttpResponse response;
};

// Fetches as a polite guest does: one request at a time, at a limited rate, only on the sites that
// were named, and only what robots.txt allows. No failure is Transient(), as it has been retried.
class Fetcher {
 public:
  Fetcher(const CrawlSpec& spec, const Address& start, std::stop_token stop);

  bool IsOnSite(const Address& address) const { return sites_.contains(address.site); }
  Result<bool> IsAllowed(const Address& address);

  // Nothing if it is a page that was fetched before, or redirects to one.
  Result<std::optional<Download>> FetchOnce(const Address& address);

 private:
  using Seconds = std::chrono::duration<double>;
  using Clock = std::chrono::steady_clock;
  // Whether to go on to an address.
  using Gate = std::function<Result<bool>(const Address&)>;

  Result<std::optional<Download>> FollowRedirects(Address address, const Gate& gate);
  Result<HttpResponse> Retry(const Address& address);
  Result<HttpResponse> Request(const Address& address, Seconds pause);

  const CrawlSpec& spec_;
  std::stop_token stop_;
  HttpClient client_;
  std::string login_origin_;
  HttpAuthorization login_;
  std::set<std::string> sites_;
  std::map<std::string, Robots> robots_;  // By origin.
  std::set<std::string> fetched_;
  Seconds interval_;
  std::optional<Clock::time_point> last_request_;
};

}  // namespace ladle::crawl

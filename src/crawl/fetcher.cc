#include "crawl/fetcher.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include <curl/curl.h>

#include "base/interrupt.h"
#include "base/strings.h"
#include "values/numbers.h"

namespace ladle::crawl {
namespace {

constexpr int kMostRedirects = 10;
constexpr double kFirstPauseSeconds = 0.25;
constexpr double kLongestPauseSeconds = 600;

bool IsRedirect(const HttpResponse& response) {
  return response.status / 100 == 3 && response.headers.contains("location");
}

bool MayPass(int status) { return status == 408 || status == 429 || status >= 500; }

// Retry-After is a number of seconds or a date.
double SecondsAskedFor(const HttpResponse& response) {
  const auto header = response.headers.find("retry-after");
  if (header == response.headers.end()) return 0;
  if (const auto seconds = ParseFloating<double>(header->second)) return *seconds;
  return std::difftime(curl_getdate(header->second.c_str(), nullptr), std::time(nullptr));
}

}  // namespace

Fetcher::Fetcher(const CrawlSpec& spec, const Address& start, std::stop_token stop)
    : spec_(spec),
      stop_(std::move(stop)),
      client_({.max_body_bytes = spec.most_page_megabytes << 20,
               .size_remedy = "raise --max-page-size",
               .is_for_the_web = true}),
      login_origin_(start.origin),
      login_(LoginIn(spec.url.Reveal())),
      sites_{start.site},
      interval_(1 / spec.requests_per_second) {
  for (const std::string& site : spec.other_sites) {
    const auto address = Address::Parse(site.find("://") == site.npos ? "http://" + site : site);
    if (address) sites_.insert(address->site);
  }
}

Result<bool> Fetcher::IsAllowed(const Address& address) {
  if (!spec_.obeys_robots) return true;
  if (!robots_.contains(address.origin)) {
    const Address file = {address.origin, "/robots.txt", address.site};
    ARROW_ASSIGN_OR_RAISE(const auto found,
                          FollowRedirects(file, [](const Address&) { return true; }));
    const Robots robots(found && found->response.status / 100 == 2 ? found->response.body : "");
    if (robots.delay_seconds() > kLongestPauseSeconds) {
      return Error("{} asks for {:g} s between pages, and the limit is {:g}; ask the site's owner",
                   file.url(), robots.delay_seconds(), kLongestPauseSeconds);
    }
    interval_ = std::max(interval_, Seconds(robots.delay_seconds()));
    robots_.emplace(address.origin, robots);
  }
  return robots_.at(address.origin).Allows(address.path);
}

Result<std::optional<Download>> Fetcher::FetchOnce(const Address& address) {
  const auto gate = [this](const Address& next) -> Result<bool> {
    ARROW_ASSIGN_OR_RAISE(const bool is_allowed, IsAllowed(next));
    if (is_allowed) return !fetched_.contains(next.url());
    return Error("the site's robots.txt forbids {}; if its owner lets you, add --ignore-robots",
                 next.shown());
  };
  ARROW_ASSIGN_OR_RAISE(std::optional<Download> page, FollowRedirects(address, gate));
  if (!page) return page;
  if (page->response.status / 100 != 2) {
    return Error("{} answered with status {}; check the URL, or leave the page out of --next",
                 page->address.shown(), page->response.status);
  }
  fetched_.insert(page->address.url());
  return page;
}

Result<std::optional<Download>> Fetcher::FollowRedirects(Address address, const Gate& gate) {
  const std::string first = address.shown();
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    ARROW_ASSIGN_OR_RAISE(const bool goes_on, gate(address));
    if (!goes_on) return std::nullopt;
    ARROW_ASSIGN_OR_RAISE(HttpResponse response, At(address.shown(), Retry(address)));
    if (!IsRedirect(response)) return Download{std::move(address), std::move(response)};
    const std::string& location = response.headers.at("location");
    std::optional<Address> next = address.Follow(location);
    if (!next) {
      return Error("{} redirects to {}, which is no http or https URL", address.shown(),
                   Shown(location));
    }
    if (!IsOnSite(*next)) {
      return Error("{} redirects to another site, {}; to go there, add --site {}", address.shown(),
                   next->shown(), next->site);
    }
    address = *std::move(next);
  }
  return Error("{} redirects more than {} times; check it in a browser", first, kMostRedirects);
}

Result<HttpResponse> Fetcher::Retry(const Address& address) {
  double backoff = kFirstPauseSeconds;
  Seconds pause(0);
  for (int64_t tries = 1;; ++tries) {
    Result<HttpResponse> response = Request(address, pause);
    if (response.ok() ? !MayPass(response->status) : !IsTransient(response.status()))
      return response;
    const std::string problem = response.ok()
                                    ? fmt::format("it answered with status {}", response->status)
                                    : response.status().message();
    const double asked = response.ok() ? SecondsAskedFor(*response) : 0;
    if (asked > kLongestPauseSeconds)
      return Error("{}, and asks to wait {:g} s; try again then, at a lower --rate", problem,
                   asked);
    if (tries > spec_.retries) {
      return Error("{}, and was tried {} time{}; try again later, or raise --retries", problem,
                   tries, tries == 1 ? "" : "s");
    }
    pause = Seconds(std::max(backoff, asked));
    backoff = std::min(backoff * 2, kLongestPauseSeconds);
  }
}

Result<HttpResponse> Fetcher::Request(const Address& address, Seconds pause) {
  if (last_request_) pause = std::max(pause, interval_ - Seconds(Clock::now() - *last_request_));
  ARROW_RETURN_NOT_OK(Pause(pause, stop_));
  last_request_ = Clock::now();
  return client_.Send({.url = address.url(),
                       .headers = {{"Accept", "text/html,application/xhtml+xml,*/*;q=0.8"}},
                       .authorization = address.origin == login_origin_ ? login_ : nullptr,
                       .stop = stop_});
}

}  // namespace ladle::crawl

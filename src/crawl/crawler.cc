#include "crawl/crawler.h"

#include <utility>

#include "base/strings.h"
#include "crawl/html.h"

namespace ladle::crawl {

Result<std::unique_ptr<Crawler>> Crawler::Open(const CrawlSpec& spec, Summary& summary,
                                               std::stop_token stop) {
  const std::optional<Address> start = Address::Parse(spec.url.Reveal());
  if (!start)
    return Error("the first page must be a whole URL that starts with http:// or https://");
  ARROW_ASSIGN_OR_RAISE(Extractor extractor, Extractor::Compile(spec));
  return std::unique_ptr<Crawler>(
      new Crawler(spec, *start, std::move(extractor), summary, std::move(stop)));
}

Crawler::Crawler(const CrawlSpec& spec, const Address& start, Extractor extractor, Summary& summary,
                 std::stop_token stop)
    : spec_(spec),
      summary_(summary),
      extractor_(std::move(extractor)),
      fetcher_(spec, start, std::move(stop)),
      waiting_{start},
      known_{start.url()} {}

Result<std::optional<Page>> Crawler::Next() {
  while (!waiting_.empty()) {
    ARROW_ASSIGN_OR_RAISE(const auto download, fetcher_.FetchOnce(waiting_.front()));
    waiting_.pop_front();
    if (!download) continue;
    summary_.Count("Pages read", 1);
    ARROW_ASSIGN_OR_RAISE(Page page, At(download->address.shown(), Visit(*download)));
    return page;
  }
  ARROW_RETURN_NOT_OK(CheckAllMatched());
  return std::nullopt;
}

Result<Page> Crawler::Visit(const Download& download) {
  const auto& headers = download.response.headers;
  const std::string type = headers.contains("content-type") ? headers.at("content-type") : "";
  if (const std::string lower = ToLower(type);
      !lower.empty() && !lower.starts_with("text/") && lower.find("html") == lower.npos) {
    return Error("it is {}, not a web page; leave it out of --next", Shown(type));
  }
  ARROW_ASSIGN_OR_RAISE(const Document document,
                        ParseHtml(download.response.body, type, spec_.charset));
  Page page = {.url = download.address.url()};
  ARROW_ASSIGN_OR_RAISE(Harvest harvest, extractor_.Extract(*document, page.url));
  // It may be a login form or a notice of overload, after which the other pages would be missed.
  if (harvest.records.empty() && harvest.links.empty() && !spec_.takes_empty_pages) {
    if (pages_ == 1) ARROW_RETURN_NOT_OK(CheckAllMatched());
    return Error(
        "it has neither a record nor a link; if that is as it should be, add --empty-pages");
  }
  page.records = std::move(harvest.records);
  const Address base = download.address.Follow(harvest.base).value_or(download.address);
  for (const std::string& text : harvest.links) {
    const std::optional<Address> link = base.Follow(text);
    ARROW_ASSIGN_OR_RAISE(const bool is_followed, Enqueue(link));
    if (is_followed) page.links.push_back(waiting_.back().url());
  }
  return page;
}

Result<bool> Crawler::Enqueue(const std::optional<Address>& link) {
  if (!link) {
    summary_.Count("Links left out, as they are not http or https", 1);
    return false;
  }
  if (!fetcher_.IsOnSite(*link)) {
    summary_.Count("Links left out, as they lead to other sites (see --site)", 1);
    return false;
  }
  if (!known_.insert(link->url()).second) return false;
  ARROW_ASSIGN_OR_RAISE(const bool is_allowed, fetcher_.IsAllowed(*link));
  if (!is_allowed) {
    summary_.Count("Pages left out, as robots.txt forbids them", 1);
    return false;
  }
  if (++pages_ > spec_.most_pages) {
    return Error("its links take the crawl past {} pages; narrow --next, or raise --max-pages",
                 spec_.most_pages);
  }
  waiting_.push_back(*link);
  return true;
}

}  // namespace ladle::crawl

#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/summary.h"
#include "crawl/extractor.h"
#include "crawl/fetcher.h"
#include "crawl/spec.h"

namespace ladle::crawl {

struct Page {
  std::string url;
  std::vector<Record> records;
  std::vector<std::string> links;  // Those that were new, and will be followed.
};

// Visits each page once, in the order in which their links were found.
class Crawler {
 public:
  // Fetches nothing yet. `spec` and `summary` must outlive the result.
  static Result<std::unique_ptr<Crawler>> Open(const CrawlSpec& spec, Summary& summary,
                                               std::stop_token stop);

  // Nothing at the end. Every failure names the page.
  Result<std::optional<Page>> Next();

  Status CheckAllMatched() const { return extractor_.CheckAllMatched(); }

 private:
  Crawler(const CrawlSpec& spec, const Address& start, Extractor extractor, Summary& summary,
          std::stop_token stop);

  Result<Page> Visit(const Download& download);
  // Whether the link is new, and is to be followed.
  Result<bool> Enqueue(const std::optional<Address>& link);

  const CrawlSpec& spec_;
  Summary& summary_;
  Extractor extractor_;
  Fetcher fetcher_;
  std::deque<Address> waiting_;
  std::set<std::string> known_;
  int64_t pages_ = 1;  // Fetched or waiting.
};

}  // namespace ladle::crawl

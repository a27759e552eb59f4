#include "crawl/source.h"

#include <chrono>
#include <utility>

#include "crawl/address.h"
#include "crawl/crawler.h"

namespace ladle {
namespace {

using Clock = std::chrono::steady_clock;

// So that progress shows, and the target refuses a value soon after its page.
constexpr std::chrono::seconds kLongestBatch(1);

class CrawlReader final : public Reader {
 public:
  CrawlReader(std::unique_ptr<crawl::Crawler> crawler, const Schema& schema)
      : crawler_(std::move(crawler)), builder_(schema) {}

  Result<Batch> Next() override {
    pages_.clear();
    int64_t rows = 0;
    size_t bytes = 0;
    const auto deadline = Clock::now() + kLongestBatch;
    while (rows == 0 || (bytes < kBatchBytes && Clock::now() < deadline)) {
      ARROW_ASSIGN_OR_RAISE(std::optional<crawl::Page> page, crawler_->Next());
      if (!page) break;
      if (page->records.empty()) continue;
      rows += std::ssize(page->records);
      for (const crawl::Record& record : page->records) {
        for (const auto& value : record) bytes += sizeof(value) + (value ? value->size() : 0);
      }
      pages_.push_back(*std::move(page));
    }
    return rows == 0 ? nullptr : Gather(rows);
  }

  std::string Locate(int64_t row) override {
    for (const crawl::Page& page : pages_) {
      if (row < std::ssize(page.records))
        return fmt::format("{}: record {}", crawl::Address::Parse(page.url).value().shown(),
                           row + 1);
      row -= std::ssize(page.records);
    }
    return "the crawl";
  }

 private:
  Batch Gather(int64_t rows) {
    builder_.Start(rows);
    int64_t row = 0;
    for (const crawl::Page& page : pages_) {
      for (const crawl::Record& record : page.records) {
        for (size_t column = 0; const auto& value : record) {
          ColumnBuilder& builder = builder_[column++];
          value ? builder.SetBytes(row, *value) : builder.SetNull(row);
        }
        ++row;
      }
    }
    return builder_.Finish(rows);
  }

  std::unique_ptr<crawl::Crawler> crawler_;
  BatchBuilder builder_;
  std::vector<crawl::Page> pages_;  // Of the latest batch.
};

// A site has no point in time to hold.
class CrawlSnapshot final : public Snapshot {
 public:
  explicit CrawlSnapshot(Schema schema) : schema_(std::move(schema)) {}

  const Schema& schema() const override { return schema_; }
  Result<std::vector<Split>> Divide(int /*wanted*/) override {
    return std::vector<Split>{{.ranges = {"every page, one after the other"}}};
  }
  std::string Name() const override { return "the crawl"; }

 private:
  Schema schema_;
};

class CrawlSource final : public Source {
 public:
  CrawlSource(CrawlSpec spec, Rules rules) : spec_(std::move(spec)), rules_(std::move(rules)) {
    for (const CrawlSpec::Field& field : spec_.fields)
      schema_.push_back({.name = field.name, .type = Type::Of(Kind::kString)});
  }

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    // So that a mistyped URL or XPath is refused before the target is prepared.
    ARROW_RETURN_NOT_OK(crawl::Crawler::Open(spec_, *rules_.summary, request.stop));
    return std::make_unique<CrawlSnapshot>(schema_);
  }

  Result<std::unique_ptr<Reader>> Read(const Split& /*split*/, std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(auto crawler,
                          crawl::Crawler::Open(spec_, *rules_.summary, std::move(stop)));
    return std::make_unique<CrawlReader>(std::move(crawler), schema_);
  }

 private:
  CrawlSpec spec_;
  Rules rules_;
  Schema schema_;
};

}  // namespace

std::unique_ptr<Source> MakeCrawlSource(CrawlSpec spec, Rules rules) {
  return std::make_unique<CrawlSource>(std::move(spec), std::move(rules));
}

}  // namespace ladle

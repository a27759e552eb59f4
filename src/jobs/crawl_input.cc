#include "crawl/source.h"
#include "jobs/ends.h"

namespace ladle {

Result<std::unique_ptr<Source>> Open(const CrawlSpec& input, Attempt& attempt) {
  return MakeCrawlSource(input, attempt.rules);
}

}  // namespace ladle

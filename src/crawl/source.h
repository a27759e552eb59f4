#pragma once

#include <memory>

#include "crawl/spec.h"
#include "engine/connector.h"
#include "values/rules.h"

namespace ladle {

// One split, with a column of text for each field, and rows in the order of the pages.
std::unique_ptr<Source> MakeCrawlSource(CrawlSpec spec, Rules rules);

}  // namespace ladle

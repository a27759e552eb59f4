// From pages of cells to batches of columns.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/connector.h"
#include "hbase/page.h"
#include "values/rules.h"

namespace ladle::hbase {

// One column that is read. It is binary, or parsed from the cell's text; or a map of strings.
struct Pick {
  Column column;
  std::string cell;  // Empty for the row key. For a map, what the names of its cells start with.
};

// `next` fills a page, and leaves it empty at the end.
std::unique_ptr<Reader> MakePageReader(const std::vector<Pick>& picks, const Rules& rules,
                                       std::function<Status(Page&)> next);

}  // namespace ladle::hbase

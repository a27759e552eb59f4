#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "hbase/gateway.h"
#include "hbase/page.h"

namespace ladle::hbase {

// In HBase's language of filters: no values, and also just one cell for each row.
inline constexpr auto kNoValues = "KeyOnlyFilter()";
inline constexpr auto kOnlyKeys = "FirstKeyOnlyFilter() AND KeyOnlyFilter()";

struct Scan {
  std::string table;
  KeyRange range;
  // Cells, and names of whole families. With none, all. A row that has none of them is left out.
  std::vector<std::string> columns;
  std::string filter = {};
  int64_t limit = INT64_MAX;
};

// Gives each row once, in the order of keys. If the gateway has forgotten the scan, or the
// connection is lost, it goes on after the last key that it gave.
class Scanner {
 public:
  Scanner(Gateway& gateway, Scan scan) : gateway_(gateway), scan_(std::move(scan)) {}
  ~Scanner() { Close(); }
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  // The page has no rows at the end.
  Status Next(Page& page);

 private:
  Status Open();
  Status Fetch(Page& page);
  void Close();

  Gateway& gateway_;
  Scan scan_;  // What is left of it.
  std::optional<int32_t> id_;
  int connection_ = 0;  // The one that gave the id.
  int64_t rows_per_call_ = 16;
};

Status ForEachPage(Gateway& gateway, Scan scan, const std::function<Status(const Page&)>& take);

// Calls `work` with each number below `count`, on at most `threads` threads, each with a gateway of
// its own. A failure stops the others.
Status InParallel(const Gateway& model, size_t count, size_t threads,
                  const std::function<Status(Gateway&, size_t)>& work);

}  // namespace ladle::hbase

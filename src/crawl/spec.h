#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/secret.h"

namespace ladle {

// Which pages to fetch, and which rows to make of them. A plain value.
struct CrawlSpec {
  struct Field {
    std::string name;
    std::string xpath;  // From the record.
    std::optional<std::string> separator;
  };

  Secret url;  // It may hold a login.
  std::string each;
  std::vector<Field> fields;
  std::vector<std::string> next;
  std::string charset;  // It beats what the pages declare. May be empty.
  bool takes_empty_pages = false;

  std::vector<std::string> other_sites;  // HOST or HOST:PORT.
  bool obeys_robots = true;
  double requests_per_second = 2;
  int64_t retries = 5;
  int64_t most_pages = 100'000;
  int64_t most_page_megabytes = 10;
};

}  // namespace ladle

#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <semaphore>
#include <stop_token>

#include "engine/connector.h"

namespace ladle {

// What all the grouping writers of one Sink share.
struct Grouping {
  Schema schema;         // Flat.
  size_t first_key = 0;  // The columns from here on are the keys: text, and never NULL.
  std::function<Status(size_t)> check_count;  // Refuses too many groups.
  std::filesystem::path scratch;              // For the rows that memory does not hold.
  int writers = 1;                            // The most that are open at once.
  // Reading rows back takes memory and a file, so only a few do it at once.
  std::counting_semaphore<> turns{4};
};

// Takes rows in any order, and at the end gives them to `inner` a group at a time.
std::unique_ptr<Writer> GroupByKeys(Grouping& grouping, std::unique_ptr<Writer> inner,
                                    const std::stop_token& stop);

}  // namespace ladle

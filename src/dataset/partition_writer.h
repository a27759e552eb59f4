// Shares rows out among key=value directories, in Hive's layout.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "base/status.h"
#include "engine/connector.h"
#include "fs/closer.h"
#include "values/rules.h"

namespace ladle::dataset {

struct Partitioning {
  Schema columns;  // Flat. The keys come last.
  size_t keys = 0;
  std::filesystem::path scratch;  // For the rows that memory does not hold.
  // Opens the file of the partition at that relative path. Each is opened once, and one at a time.
  std::function<Result<std::unique_ptr<Writer>>(const std::string& partition, Closer&)> open;
  // Then the rows are not sorted, and all go to the partition with no name as they come.
  bool is_rehearsal = false;
};

std::unique_ptr<Writer> OpenPartitionWriter(Partitioning partitioning, Rules rules,
                                            const std::stop_token& stop);

}  // namespace ladle::dataset

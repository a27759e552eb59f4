// Sqoop's --direct-split-size: one split, written as several files.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "base/status.h"
#include "engine/connector.h"
#include "fs/file_systems.h"

namespace ladle {

// Between the names in such a writer's Receipt::staged.
inline constexpr char kStagedSeparator = '/';

struct RollingFiles {
  // A file ends with the row that brings it to about this size. Its writer must tell it.
  int64_t bytes = 0;
  std::function<Location(int piece)> locate;
  std::function<Result<std::unique_ptr<Writer>>(const Location&)> open;
};

Result<std::unique_ptr<Writer>> OpenRollingWriter(RollingFiles files);

}  // namespace ladle

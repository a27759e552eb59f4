#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "base/status.h"

namespace ladle::hive::embedded {

// Locks on one table's definition and on each of its partitions, as bytes of one file. So any
// number of them take one descriptor, and the system frees them if their process dies.
class TableLock {
 public:
  static Result<std::unique_ptr<TableLock>> Open(const std::filesystem::path& file);

  explicit TableLock(int descriptor) : descriptor_(descriptor) {}
  ~TableLock();
  TableLock(const TableLock&) = delete;
  TableLock& operator=(const TableLock&) = delete;

  // These tell whether they got all that they asked for. Partitions are only for one who holds the
  // definition, so whoever holds that alone has them all.
  Result<bool> TryDefinition(bool is_alone);
  Result<bool> TryPartitions(std::span<const std::string> names);
  Result<bool> TryAllPartitions();

  Status ReleasePartitions();

 private:
  Result<bool> Try(int16_t type, off_t first, off_t count) const;

  int descriptor_;
};

}  // namespace ladle::hive::embedded

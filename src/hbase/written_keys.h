// The keys of the rows that a job is about to write.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/scratch_file.h"
#include "engine/sorter.h"
#include "hbase/buffer.h"

namespace ladle::hbase {

class WrittenKeys {
 public:
  // Some of one writer's.
  class Pending {
   public:
    // Rows that are equal have the same `digest`. It may be empty.
    void Add(std::string_view key, std::string_view digest);

   private:
    friend class WrittenKeys;
    Buffer records_;
  };

  explicit WrittenKeys(std::filesystem::path scratch)
      : scratch_(std::move(scratch)), file_(scratch_, "keep keys") {}

  // Leaves `pending` empty. Thread-safe.
  Status Keep(Pending& pending);

  // Each record is a key and its digest. It may be called again, for another pass.
  Result<std::unique_ptr<Sorter>> Sorted(const std::stop_token& stop) const;

 private:
  std::filesystem::path scratch_;
  ScratchFile file_;
  std::mutex mutex_;
  std::vector<ScratchFile::Block> blocks_;
};

// Says whether each of some ascending keys is among those of a Sorter.
class KeyMatcher {
 public:
  explicit KeyMatcher(std::unique_ptr<Sorter> sorted) : sorted_(std::move(sorted)) {}

  Result<bool> Has(std::string_view key);

 private:
  std::unique_ptr<Sorter> sorted_;
  bool has_begun_ = false;
  SortRecord current_;
};

}  // namespace ladle::hbase

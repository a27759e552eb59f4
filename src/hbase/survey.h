// A table has no list of its columns, so only reading all its rows can tell them.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/scratch_file.h"
#include "hbase/scanner.h"

namespace ladle::hbase {

// Reads the rows into a local file, so that HBase is scanned only once, and notes what they have.
class Survey {
 public:
  struct Traits {
    bool is_text = true;
    bool repeats_key = true;  // Whether each value is its row's key.
  };
  using Cells = std::map<std::string, Traits, std::less<>>;

  explicit Survey(std::filesystem::path scratch) : file_(std::move(scratch), "keep HBase's rows") {}

  // Scans `regions`, as many at once as there are `readers`.
  Status Take(const Gateway& model, const Scan& scan, const std::vector<KeyRange>& regions,
              int readers);

  const Cells& cells() const { return cells_; }
  bool keys_are_text() const { return keys_are_text_; }
  int64_t rows() const { return rows_; }

  // Leaves the page empty past the region's last. Thread-safe.
  Status Load(size_t region, size_t index, Page& page) const;

 private:
  Status Note(const Page& page);

  ScratchFile file_;
  std::vector<std::vector<ScratchFile::Block>> pages_;  // For each region.
  std::mutex mutex_;
  Cells cells_;
  bool keys_are_text_ = true;
  int64_t rows_ = 0;
};

}  // namespace ladle::hbase

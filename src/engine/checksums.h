// Sums of hashes of values, which are the same for the same rows in any order, in any splits, and
// from any kind of source. Users keep them, so docs/runs.md fixes how they are made.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/status.h"
#include "values/spelling.h"

namespace ladle {

// One for each column, and then one for whole rows.
using Checksums = std::vector<uint64_t>;

// An empty `total` takes the size of `more`.
void AddChecksums(Checksums& total, std::span<const uint64_t> more);

// For one thread.
class Checksummer {
 public:
  static Result<Checksummer> Make(const Schema& schema);

  void Add(const arrow::RecordBatch& batch);
  const Checksums& sums() const { return sums_; }

 private:
  Spellers spellers_;
  Checksums sums_;
  std::vector<uint64_t> row_hashes_;
};

}  // namespace ladle

#include "engine/checksums.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ladle {

void AddChecksums(Checksums& total, std::span<const uint64_t> more) {
  if (total.size() < more.size()) total.resize(more.size());
  for (size_t i = 0; i < more.size(); ++i) total[i] += more[i];
}

Result<Checksummer> Checksummer::Make(const Schema& schema) {
  Checksummer checksummer;
  ARROW_ASSIGN_OR_RAISE(checksummer.spellers_, MakeSpellers(schema));
  checksummer.sums_.resize(schema.size() + 1);
  return checksummer;
}

void Checksummer::Add(const arrow::RecordBatch& batch) {
  row_hashes_.assign(batch.num_rows(), 0);
  for (int column = 0; column < batch.num_columns(); ++column) {
    const Cells cells = spellers_[column]->Spell(*batch.column_data(column));
    for (size_t row = 0; row < cells.size(); ++row) {
      const std::string_view cell = cells[row];
      const uint64_t hash = cell.data() == nullptr ? 0 : XXH3_64bits(cell.data(), cell.size());
      sums_[column] += hash;
      row_hashes_[row] = XXH3_64bits_withSeed(&hash, sizeof hash, row_hashes_[row]);
    }
  }
  for (const uint64_t hash : row_hashes_) sums_.back() += hash;
}

}  // namespace ladle

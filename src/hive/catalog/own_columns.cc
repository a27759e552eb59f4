#include "hive/catalog/own_columns.h"

#include <algorithm>
#include <span>

#include "hive/catalog/storage.h"

namespace ladle::hive {
namespace {

// Only Parquet finds a column by its name.
bool ReadAlike(std::span<const Field> some, std::span<const Field> others, const Storage& storage) {
  return std::ranges::equal(some, others, [&](const Field& a, const Field& b) {
    return a.TypeText() == b.TypeText() && (a.name == b.name || !IsParquet(storage));
  });
}

}  // namespace

std::vector<Field> OwnColumns(const Table& table, const Storage& storage,
                              std::vector<Field> declared) {
  if (DescribesItself(storage) || ReadAlike(declared, table.columns, storage)) return {};
  return declared;
}

bool CanTakeColumns(const Table& table, const Partition& partition) {
  const size_t count = std::min(partition.columns.size(), table.columns.size());
  return ReadAlike(partition.columns, std::span(table.columns).first(count), partition.storage);
}

}  // namespace ladle::hive

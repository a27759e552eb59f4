// Where a table's or a partition's rows are, or would be.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "files/data_file.h"
#include "hive/catalog/table.h"
#include "hive/embedded/catalog_context.h"

namespace ladle::hive::embedded {

// For each key of a table, a value as a partition's name spells it, or nothing.
using KeyValues = std::vector<std::optional<std::string>>;

bool LacksValues(const KeyValues& keys);

// Partition keys do not count.
Result<size_t> IndexOfColumn(const Table& table, const std::string& name);

// What rows supply: the table's columns, and then the keys that have no value.
std::vector<Field> FieldsToFill(const Table& table, const KeyValues& keys);

struct Place {
  Partition partition;  // For a table without keys it has no name, and the table's storage.
  bool is_new = false;  // Whether the catalog lacks the partition.
  bool has_new_storage = false;  // Whether the catalog has it in another format.
};

// The name of the partition whose keys have `keys`, and else in turn the values of `supplied`.
std::string PartitionWith(const Table& table, const KeyValues& keys,
                          std::span<const std::string> supplied = {});

// Both take a partition's name, or an empty one for a table without keys. The first does not ask
// the catalog, and gives the place that a new partition would have.
Result<Place> UsualPlace(const CatalogContext& context, const Table& table, std::string name);
Result<Place> PlaceNamed(const CatalogContext& context, const Table& table, std::string name);

// With what the settings say of reading it.
Result<Format> FormatToRead(const CatalogContext& context, const Table& table,
                            const Partition& partition);

// None if the directory is missing.
Result<std::vector<DataFile>> FilesIn(const CatalogContext& context, const Storage& storage);
// For each partition, in few round trips.
Result<std::vector<std::vector<DataFile>>> FilesIn(const CatalogContext& context,
                                                   std::span<const Partition> partitions);

}  // namespace ladle::hive::embedded

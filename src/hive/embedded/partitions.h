// Between partitions' names, PARTITION clauses, and the keys' values in SQL.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "hive/catalog/table.h"
#include "hive/embedded/context.h"
#include "hive/embedded/place.h"
#include "hive/functions/expression.h"

namespace ladle::hive::embedded {

Result<KeyValues> ValuesOf(const Context& context, const Table& table, const PartitionSpec& spec);

// Converts a value for a key, and then to the string that a partition's name has for it.
Result<Expression> KeyText(const Context& context, const Expression& value, const Field& key);

// Refuses a clause that leaves a key without a value.
Result<Place> PlaceOf(const Context& context, const Table& table, const PartitionSpec& spec);

// For each key, SQL for its value in the partition of `names` whose index `index_sql` gives.
Result<std::vector<std::string>> KeysSql(const Context& context, const Table& table,
                                         std::span<const std::string> names,
                                         std::string_view index_sql);

// `condition` is as in Tables::Scan(). Both give names, in order.
Result<std::vector<std::string>> PartitionsWhere(const Context& context, const Table& table,
                                                 const std::string& condition);
// The clause may leave keys out, and may compare.
Result<std::vector<std::string>> PartitionsMatching(const Context& context, const Table& table,
                                                    const PartitionSpec& spec);

// Hive's error for a clause that matches nothing.
Status NoSuchPartition(const Table& table, const PartitionSpec& spec);

// Those that match, of which a clause must have at least one. A table without keys stands as its
// only partition.
Result<std::vector<Partition>> RequirePartitions(const Context& context, const Table& table,
                                                 const PartitionSpec& spec);
// The clause must give every key.
Result<Partition> RequirePartition(const Context& context, const Table& table,
                                   const PartitionSpec& spec);

}  // namespace ladle::hive::embedded

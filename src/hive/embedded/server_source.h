// A table's rows as HiveServer2 gives them.
#pragma once

#include <memory>

#include "base/status.h"
#include "engine/connector.h"
#include "hive/embedded/catalog_context.h"
#include "hive/embedded/place.h"

namespace ladle::hive::embedded {

// Reads `columns`, which are flat, from the partitions that have the values of `keys`, in one
// split. `context` must outlive it.
std::unique_ptr<Source> MakeServerSource(const CatalogContext& context, const Table& table,
                                         const KeyValues& keys, Schema columns);

}  // namespace ladle::hive::embedded

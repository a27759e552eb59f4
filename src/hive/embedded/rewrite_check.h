// Keeps a statement that writes rows anew from destroying what a query does not show of them.
#pragma once

#include "base/status.h"
#include "hive/embedded/catalog_context.h"

namespace ladle::hive::embedded {

// Reads all of the partition, whose location may be a file. Refuses it if its rows, as a query
// gives them, are less than it holds, unless an allowance accepts that.
Status CheckRewritable(const CatalogContext& context, const Table& table,
                       const Partition& partition);

}  // namespace ladle::hive::embedded

// For jobs that name a directory, which may be a Hive table's.
#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "hive/catalog/catalog.h"
#include "hive/embedded/configuration.h"
#include "jobs/ends.h"

namespace ladle {

struct NamedCatalog {
  std::unique_ptr<hive::Catalog> catalog;
  hive::Configuration::Values settings;  // With these, a HiveTable is in that catalog.
};

// Those that may have a table at `place`: the metastore if one is named, and then Ladle's own.
Result<std::vector<NamedCatalog>> CatalogsFor(const Location& place, const Attempt& attempt);

}  // namespace ladle

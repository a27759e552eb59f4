// A real Hive metastore as the catalog.
#pragma once

#include <memory>

#include "fs/file_systems.h"
#include "hive/catalog/catalog.h"
#include "hive/remote/metastore_client.h"

namespace ladle::hive {

// It remembers what it has fetched, so use it for one statement or job. Its Put() only creates.
// `file_systems` must outlive it.
std::unique_ptr<Catalog> MakeMetastoreCatalog(MetastoreClient client,
                                              const FileSystems& file_systems);

}  // namespace ladle::hive

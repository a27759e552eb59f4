// Ladle's own catalog, or the metastore that the settings name.
#pragma once

#include <memory>
#include <stop_token>

#include "base/settings.h"
#include "base/status.h"
#include "engine/run.h"
#include "fs/file_systems.h"
#include "hive/catalog/catalog.h"
#include "hive/embedded/configuration.h"

namespace ladle::hive::embedded {

bool NamesMetastore(const Configuration& configuration);

// Also gives `file_systems` the configuration's default, if it names one. They must outlive the
// catalog, which serves one statement or job.
Result<std::unique_ptr<Catalog>> OpenCatalog(const Settings& settings,
                                             const Configuration& configuration,
                                             FileSystems& file_systems, const Journal& journal,
                                             const std::stop_token& stop);

// The configuration must name one.
Result<std::unique_ptr<Catalog>> OpenMetastore(const Settings& settings,
                                               const Configuration& configuration,
                                               const FileSystems& file_systems,
                                               const std::stop_token& stop);

}  // namespace ladle::hive::embedded

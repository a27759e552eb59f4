// A Hive table that is created and loaded through HiveServer2.
#pragma once

#include <memory>

#include "hive/embedded/table_sink.h"
#include "hive/remote/server_url.h"
#include "jobs/ends.h"

namespace ladle {

// `session` and `load` are as for Ladle's own catalog, which stays as it is.
Result<std::unique_ptr<Sink>> OpenOnServer(const hive::ServerUrl& url, const HiveOutput& output,
                                           std::shared_ptr<hive::embedded::CatalogSession> session,
                                           hive::embedded::TableLoad load);

}  // namespace ladle

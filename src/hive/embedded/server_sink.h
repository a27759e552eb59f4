// A table that only HiveServer2 can write, as a Sink. The rows are staged as files, and the server
// inserts them from there.
#pragma once

#include <memory>
#include <string>

#include "base/status.h"
#include "engine/connector.h"
#include "hive/embedded/catalog_context.h"
#include "hive/embedded/table_sink.h"

namespace ladle::hive::embedded {

struct ServerLoad : TableLoad {
  bool overwrite = false;
  std::string stanza;  // As in CreationText().
  Location beside;     // The files are staged next to this.
};

Result<std::unique_ptr<Sink>> MakeServerSink(std::shared_ptr<CatalogSession> session,
                                             ServerLoad load);

}  // namespace ladle::hive::embedded

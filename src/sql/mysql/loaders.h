// LOAD DATA LOCAL, and prepared statements of many rows. The arguments outlive the loaders.
#pragma once

#include <memory>
#include <span>

#include "base/status.h"
#include "base/summary.h"
#include "sql/loader.h"
#include "sql/mysql/session.h"
#include "sql/table.h"

namespace ladle::mysql {

// As Connection::StartInsert().
Result<std::unique_ptr<Loader>> StartInsert(Session& session, const Table& table,
                                            std::span<const SqlColumn> columns);

// As Connection::StartByKey(), for an upsert.
Result<std::unique_ptr<Loader>> StartUpsert(Session& session, const Table& table,
                                            std::span<const SqlColumn> columns,
                                            std::span<const SqlColumn> key, Summary& summary);

Result<std::unique_ptr<Loader>> StartCalls(Session& session, const Dialect& dialect,
                                           const Table& procedure,
                                           std::span<const SqlColumn> columns);

}  // namespace ladle::mysql

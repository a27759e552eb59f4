// Finds the transactions that are writing to a table, by their locks, which any user may see.
#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "sql/connection.h"
#include "sql/postgres/session.h"

namespace ladle::postgres {

// As Connection::AwaitWriters().
Result<std::optional<std::string>> AwaitWriters(Session& session, const OpenRows& rows,
                                                const std::stop_token& stop);

Result<bool> IsStandby(Session& session);

}  // namespace ladle::postgres

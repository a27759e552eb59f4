#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sql/postgres/session.h"

namespace ladle::postgres {

// These two are as in Connection. `written` is a table to which the transaction adds rows, as SQL.
Result<std::string> NameTransaction(Session& session, std::string_view written);
Result<std::optional<bool>> WasCommitted(const Address& address, const std::string& transaction);

// Commits. If the reply is lost, asks the server on a new connection what became of it. A failure
// is transient only if nothing was committed.
Status Commit(Session& session, std::string_view written);

}  // namespace ladle::postgres

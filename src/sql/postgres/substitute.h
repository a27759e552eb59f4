// Replacing a table by another, which can be loaded in parallel and indexed afterwards.
#pragma once

#include <optional>
#include <string>

#include "sql/definer.h"

namespace ladle::postgres {

// As Definer::Substitute(). `oid` is SQL for that of the old table.
Result<std::optional<Blueprint>> Substitute(Connection& connection, const std::string& oid,
                                            const std::string& name);

}  // namespace ladle::postgres

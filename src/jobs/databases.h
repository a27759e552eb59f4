#pragma once

#include <memory>

#include "base/status.h"
#include "sql/database.h"
#include "sql/login.h"

namespace ladle {

// Chooses the connector by the URL.
Result<std::unique_ptr<Database>> OpenDatabase(const Login& login);

// Whether the database's JDBC driver reports TEXT and JSON as long text.
bool TextIsLong(const Login& login);

}  // namespace ladle

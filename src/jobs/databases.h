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

// What the tasks of a job can share of a database. Each includes those before it.
enum class Sharing {
  kNone,       // It is a file.
  kLogins,     // One task can do all.
  kLoads,      // Several can fill a new table.
  kSnapshots,  // Several can read one point in time.
};

Sharing SharingOf(const Login& login);

}  // namespace ladle

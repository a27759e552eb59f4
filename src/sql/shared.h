// The parcels by which a task reaches a database.
#pragma once

#include "engine/parcel.h"
#include "sql/connection.h"

namespace ladle {

using Opening = Result<std::unique_ptr<Database>>();

// Gives a connection that is ready to Stream() the table, as the sender's snapshot sees it.
using Joining = Result<std::unique_ptr<Connection>>(const std::stop_token& stop);

}  // namespace ladle

// Sqoop 2's REST API, under /sqoop.
#pragma once

#include "server/http.h"

namespace ladle::server {

Routes SqoopRoutes();

bool IsSqoopCall(const Request& request);

// A failure in Sqoop 2's shape. `status` is what any other API would answer.
Response SqoopFailure(const Request& request, int status, const Status& failure);

}  // namespace ladle::server

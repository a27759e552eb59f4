#pragma once

#include "server/http.h"

namespace ladle::server {

// The page, script and styles that are built from web/.
Routes ConsoleAssetRoutes();

}  // namespace ladle::server

#include "server/console/routes.h"

#include "base/version.h"
#include "server/console/sample.h"
#include "server/console_assets.h"

namespace ladle::server {
namespace {

Result<Response> ShowSession(Call& call) {
  return JsonResponse({{"user", call.caller}, {"version", Version()}, {"row_limit", kQueryRows}});
}

}  // namespace

Routes ConsoleRoutes() {
  Routes routes = {{"GET", "/api/session", ShowSession}};
  for (const Routes& part : {ConsoleAssetRoutes(), RunRoutes(), JobRoutes(), QuestionRoutes()})
    routes.insert(routes.end(), part.begin(), part.end());
  return routes;
}

}  // namespace ladle::server

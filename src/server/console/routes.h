// The calls under /api. docs/console.md lists them.
#pragma once

#include <nlohmann/json.hpp>

#include "jobs/history.h"
#include "server/http.h"

namespace ladle::server {

// With the page itself.
Routes ConsoleRoutes();

// Its parts.
Routes RunRoutes();
Routes JobRoutes();
Routes QuestionRoutes();

// "sqoop2" or "saved".
std::string_view NameOf(JobKey::Kind kind);
Result<JobKey::Kind> JobKindNamed(std::string_view name);
// By the query's `kind`.
Result<JobKey> FindJob(Call& call, const std::string& name);

nlohmann::json RunJson(const PastRun& run);
// {"runs", "more"}
Result<nlohmann::json> RunPageJson(Store& store, RunFilter filter);

}  // namespace ladle::server

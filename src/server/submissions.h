// The runs of Sqoop 2's jobs, in its terms. Failures have its codes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "server/runner.h"
#include "sqoop2/model.h"
#include "store/store.h"

namespace ladle::server {

inline constexpr int64_t kMostSubmissionsListed = 1000;

// As in Sqoop, a run that cannot connect or plan is a failure of the call.
Result<sqoop2::Submission> StartSubmission(Store& store, Runner& runner, const sqoop2::Job& job,
                                           const std::string& caller);

// Waits a while for the run to end.
Result<sqoop2::Submission> StopSubmission(Store& store, const std::string& job);

Result<sqoop2::Submission> LatestSubmission(Store& store, const std::string& job);

// Of one job or of all, the most recently changed first.
Result<std::vector<sqoop2::Submission>> ListSubmissions(Store& store,
                                                        const std::optional<std::string>& job);

}  // namespace ladle::server

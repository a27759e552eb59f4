// Whether a run is the one that was cut off, and reads what that read.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobs/resume/kept_runs.h"
#include "jobs/run_job.h"

namespace ladle {

uint64_t Fingerprint(std::string_view text);

// A run with its job, target and command. Nothing for a job of which nothing is ever kept.
Result<std::optional<KeptRun>> Identify(const JobSpec& spec, const JobControl& control,
                                        const Workspace& workspace, const TimeZone& zone);

Fingerprints InputOf(const Bookmark& mark, const Schema& columns, const Stage& stage);

// "--where has changed, and --columns is new". Empty if nothing has.
std::string Differences(const Fingerprints& before, const Fingerprints& now);

}  // namespace ladle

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

// Without opening the source. 0 if that is no path, and nothing for a pipe or what cannot be
// listed.
std::optional<uint64_t> StampOfSourceFiles(const JobSpec& spec, const Workspace& workspace,
                                           const std::stop_token& stop);

Fingerprints InputOf(const Bookmark& mark, const Schema& columns, const Stage& stage);

// "--where has changed, and --columns is new". Empty if nothing has.
std::string Differences(const Fingerprints& before, const Fingerprints& now);

}  // namespace ladle

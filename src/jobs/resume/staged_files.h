// Whether what a killed run has staged is still there, and whole.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fs/file_systems.h"
#include "jobs/resume/kept_runs.h"

namespace ladle {

// Changes if any of the files, or one in the directories, is removed, replaced or written to. A
// file is durable once its writer has finished, and one whose name a power cut took is removed.
Result<uint64_t> StampOfStaged(std::span<const std::string> urls, const FileSystems& file_systems);

// Gives the receipts whose files are as they were, and removes every other file that `run` has
// staged.
Result<std::vector<Receipt>> KeepWhole(std::vector<KeptReceipt> kept, const Sink& sink,
                                       const Run& run, const FileSystems& file_systems);

}  // namespace ladle

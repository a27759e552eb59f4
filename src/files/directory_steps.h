// The steps of a commit that depend on what a directory holds by then.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "engine/run.h"
#include "fs/file_systems.h"

namespace ladle {

// Changes nothing. Its check fails, as transient, unless `directory` still holds what it does now.
// Give it after the steps that it guards, so that a failure of their first can still be called off.
Result<Step> UnchangedStep(const Location& directory);

// Location::List() or ListTree(), without any staging directory.
Result<std::vector<Entry>> ListEntries(const Location& directory, bool recursive = false);

// Differs between a file and any that takes its place.
std::string StampOf(const Entry& file);

// `file_systems` must outlive the journal.
void AddDirectoryStepHandlers(const FileSystems& file_systems, Journal& journal);

}  // namespace ladle

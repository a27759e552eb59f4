// The steps by which a commit changes a file system.
#pragma once

#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/run.h"
#include "fs/file_systems.h"
#include "fs/staging.h"

namespace ladle {

// Renames a file or directory. Its check refuses a `to` that exists.
Step MoveStep(const Location& from, const Location& to);

// Puts the directory or file `staged`, which is inside a staging directory, in the place of
// `target`, which need not exist. Locally that is one call.
Step ReplaceStep(const Location& staged, const Location& target);

// Moves all that the directory `staged` holds into `target`, and merges directories of one name.
// Its check refuses any other name that is taken. However much it moves, it waits for the disk
// only a few times. It can fail half way, so it must not be the first step of a commit.
Step GraftStep(const Location& staged, const Location& target);

// A graft into a directory that is created if need be. The files that are named
// `base_name`-m-NNNNN get the numbers after the highest there, which only the commit can know.
std::vector<Step> AppendSteps(const Location& staged, const Location& target,
                              std::string_view base_name);

// Removes a file or a whole directory, if it exists.
Step RemoveStep(const Location& target);

// Creates a directory and its parents, if they are missing.
Step MakeDirectoryStep(const Location& target);

// Marks a step, of any kind, as one that does no harm if the rest of its commit is called off.
Step Preparatory(Step step);
bool IsPreparatory(const Step& step);

// `file_systems` must outlive the journal. URLs are resolved by it, unless `resolve` is given.
void AddFileStepHandlers(const FileSystems& file_systems, Journal& journal, Resolver resolve = {});

}  // namespace ladle

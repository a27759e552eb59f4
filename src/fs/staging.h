// Where a run puts its files until it commits.
#pragma once

#include <span>
#include <stop_token>

#include "engine/run.h"
#include "fs/file_step.h"

namespace ladle {

// Creates a hidden, empty directory from which a rename can reach `target`, and has `run` remove
// it at its end. Creates none of the target's missing parents: the steps do that.
Result<Location> MakeStagingDirectory(const Location& target, Run& run);

// All that it has made for `run`, also before that was taken over.
Result<std::vector<Location>> StagingDirectoriesOf(const Run& run, const Resolver& resolve);

// The staging directory that holds `place`, if any does.
std::optional<Location> StagingDirectoryOf(const Location& place);

// Gives a staged directory on a server the group, permissions and ACL of `model`, if that is a
// directory. What is then made in it inherits as it would have there.
Status Imitate(const Location& model, const Location& staged);

// Applies moves into one staging directory now. Unless `run` commits the files, they go back.
Status Borrow(std::span<const FileStep> moves, Run& run);

void AddStagingStepHandlers(const Resolver& resolve, Journal& journal);

}  // namespace ladle

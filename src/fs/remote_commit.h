// A commit that changes files on a server: it claims its targets, writes a record beside each, and
// then applies the steps. docs/architecture.md has the reasons.
#pragma once

#include "engine/run.h"
#include "fs/file_step.h"

namespace ladle {

// Sets Journal::claim, and adds the handlers by which a home finishes such a commit.
void AddRemoteCommits(const Resolver& resolve, Journal& journal);

}  // namespace ladle

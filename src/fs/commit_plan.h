// Sorts the steps of a remote commit by the claims that they need.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "fs/claim.h"
#include "fs/file_step.h"
#include "fs/settle.h"

namespace ladle {

// Steps that others must find all done or all undone.
struct Claimed {
  Claim claim;
  std::vector<FileStep> steps;
};

// Every record is written before any of their steps begins.
struct Publication {
  std::vector<Claimed> targets;
};

// Steps that need no record. Each is one call, so it also works where a quota allows no new file.
using Unclaimed = std::vector<FileStep>;

// A Step is one that changes no remote file.
using CommitPart = std::variant<Step, Publication, Unclaimed>;

// In order, but that staged data goes before any other change of files.
Result<std::vector<CommitPart>> PlanCommit(const std::vector<Step>& steps, const Resolver& resolve,
                                           Run& run);

// Where another commit would be in the way of these steps.
Result<Reach> ReachOf(std::span<FileStep* const> steps);

}  // namespace ladle

// Splits that many tasks share among them.
#pragma once

#include <span>
#include <vector>

#include "jobs/tasks/cluster.h"
#include "jobs/tasks/split_work.h"

namespace ladle {

// Runs `model` once for each of `pieces`, which are as SplitWork::Add() takes them, on at most
// `most_tasks` tasks. Gives the receipt of the first attempt at each to finish.
Result<std::vector<Receipt>> Spread(const PlannedTransfer& plan, const SplitWork& model,
                                    std::span<const std::span<const Split>> pieces,
                                    Cluster& cluster, int most_tasks, const Pace& pace,
                                    Summary& summary);

}  // namespace ladle

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/summary.h"
#include "engine/connector.h"

namespace ladle {

// Makes a Sink that declares and takes those columns of a table, or all of them for none.
using SinkOfColumns = std::function<std::unique_ptr<Sink>(const std::vector<std::string>& columns)>;

// A sink that fills each column of a table from the rows' column of that name. With `required`
// columns it fills just those. Otherwise it leaves out those with no partner, and says so.
std::unique_ptr<Sink> MatchByName(SinkOfColumns make, std::vector<std::string> required,
                                  std::shared_ptr<Summary> summary);

}  // namespace ladle

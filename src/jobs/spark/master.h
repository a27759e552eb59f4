#pragma once

#include <stop_token>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace ladle::spark {

// Each HOST:PORT of a spark:// URL. None for a URL of another kind.
std::vector<std::string_view> StandaloneMasters(std::string_view url);

// Refuses a URL that Spark would, and a standalone cluster none of whose masters can be reached.
// Spark takes a minute over that.
Status CheckMaster(std::string_view url, const std::stop_token& stop);

}  // namespace ladle::spark

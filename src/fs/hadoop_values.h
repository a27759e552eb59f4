// Switches and lengths of time among Hadoop's settings.
#pragma once

#include <chrono>
#include <string_view>

#include "fs/hadoop_configuration.h"

namespace ladle {

Result<bool> BooleanOf(const Properties& properties, std::string_view key, bool otherwise);

// A number of milliseconds, or one that ends in ms, s, m, h or d.
Result<std::chrono::milliseconds> DurationOf(const Properties& properties, std::string_view key,
                                             std::chrono::milliseconds otherwise);

}  // namespace ladle

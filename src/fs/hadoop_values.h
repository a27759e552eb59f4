// Those of Hadoop's settings that several remote file systems read alike.
#pragma once

#include <chrono>
#include <string_view>

#include "fs/hadoop_configuration.h"

namespace ladle {

Result<bool> BooleanOf(const Properties& properties, std::string_view key, bool otherwise);

// A number of milliseconds, or one that ends in ms, s, m, h or d.
Result<std::chrono::milliseconds> DurationOf(const Properties& properties, std::string_view key,
                                             std::chrono::milliseconds otherwise);

// The same, but 0, which in Hadoop means for ever, gives `otherwise`.
Result<std::chrono::milliseconds> TimeoutOf(const Properties& properties, std::string_view key,
                                            std::chrono::milliseconds otherwise);

// What Hadoop's client would sleep in all, with one pause for each round of a pair of NameNodes.
Result<std::chrono::milliseconds> FailoverPatience(const Properties& settings);
// How long it would try to reach a single one.
Result<std::chrono::milliseconds> ConnectPatience(const Properties& settings);

Result<int> UmaskOf(const Properties& settings);

}  // namespace ladle

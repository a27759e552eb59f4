// Puts what went wrong on Spark into words.
#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

namespace ladle::spark {

// How a task ends that could not tell the coordinator. start.sh has the first two.
inline constexpr int kOtherArchitectureExitCode = 90;
inline constexpr int kCannotUnpackExitCode = 91;
inline constexpr int kCannotCallExitCode = 92;

// From Spark's message for a job that it gave up. `coordinator` is the HOST:PORT that tasks call.
// It is transient unless no attempt can do better.
Status TaskFailure(std::string_view message, std::string_view coordinator);

// The line of Spark's output that best says why it ended.
std::string CauseIn(std::string_view log);

}  // namespace ladle::spark

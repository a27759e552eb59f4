#pragma once

#include <string>
#include <vector>

#include "verify/compare.h"

namespace ladle::verify {

// Lines: the differences, and then the verdict.
std::vector<std::string> Report(const Comparison& comparison);

}  // namespace ladle::verify

#pragma once

#include <string>

namespace ladle::copy {

// Connectors word their remedies in Sqoop's flags. This gives them in those of `copy`.
std::string Reworded(std::string message);

}  // namespace ladle::copy

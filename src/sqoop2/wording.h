#pragma once

#include <string>

#include "base/status.h"

namespace ladle::sqoop2 {

// The layers below name Sqoop 1's flags. This names the inputs of the forms in their place.
std::string Reworded(std::string message);
Status Reworded(const Status& status);

// The error that a run recorded, with the code that Sqoop 2 gives when `start` fails for it.
Status FailureOfRun(std::string error);

}  // namespace ladle::sqoop2

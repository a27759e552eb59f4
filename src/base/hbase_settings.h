#pragma once

#include <string>

#include "base/settings.h"
#include "base/status.h"

namespace ladle {

// The URL under [hbase] in settings.toml, for commands that name no gateway. May be empty.
Result<std::string> ReadHBaseGateway(const Settings& settings);

}  // namespace ladle

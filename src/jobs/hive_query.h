#pragma once

#include <memory>
#include <string>

#include "jobs/ends.h"

namespace ladle {

// The rows of a HiveQL query, in one split. Of `place` it takes the database and the settings.
Result<std::unique_ptr<Source>> MakeHiveQuerySource(const HiveTable& place,
                                                    const std::string& query,
                                                    const Attempt& attempt);

}  // namespace ladle

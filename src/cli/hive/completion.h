// What Tab offers at the prompt.
#pragma once

#include <string_view>

#include "base/lines.h"
#include "hive/embedded/warehouse.h"

namespace ladle::hive_cli {

// `earlier` has the statement's lines before this one, and `before` and `after` this one on each
// side of the cursor. A catalog that cannot be reached offers nothing.
Completions Complete(hive::Warehouse& warehouse, std::string_view earlier, std::string_view before,
                     std::string_view after);

}  // namespace ladle::hive_cli

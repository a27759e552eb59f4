// What the forms of SHOW and DESCRIBE share.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "hive/embedded/context.h"

namespace ladle::hive::embedded {

// `cells` has the rows one after the other.
Status Show(Context& context, std::initializer_list<const char*> headers,
            std::span<const std::string> cells);

// By a pattern as in SHOW TABLES LIKE.
void KeepMatching(const std::optional<std::string>& pattern, std::vector<std::string>& names);

// Finishes a commit that a kill left open. Each look-up is then one read of the catalog.
Status SettleCatalog(const Context& context);

}  // namespace ladle::hive::embedded

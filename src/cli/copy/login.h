// A database's URL as its own clients spell it, and the usual places of its password.
#pragma once

#include <string_view>

#include "base/status.h"
#include "cli/copy/side.h"
#include "sql/login.h"

namespace ladle::copy {

// `scheme` is in lower case.
bool IsDatabaseScheme(std::string_view scheme);

Result<Login> LoginOf(const Side& side, Side::Place place, const Options& options);

}  // namespace ladle::copy

// Hadoop's credential stores, which `hadoop credential create` makes in Java's JCEKS format.
#pragma once

#include <string_view>

#include "base/secret.h"
#include "base/status.h"
#include "cli/sqoop/flags.h"
#include "fs/file_systems.h"

namespace ladle::sqoop {

// From the first of the stores in hadoop.security.credential.provider.path that has it. If none
// does, the failure is a KeyError.
Result<Secret> PasswordOfAlias(std::string_view alias, const Options& options,
                               const FileSystems& file_systems);

}  // namespace ladle::sqoop

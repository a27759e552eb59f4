#pragma once

#include <span>

#include "base/status.h"
#include "files/data_file.h"
#include "files/format.h"
#include "values/rules.h"

namespace ladle {

// For the files of a Hive table that are to be read as `flags` say. Nothing that writes such a
// table encloses a value that has no need of it. So quotes around one are part of it, and are not
// stripped unless the rules allow that.
Status CheckNoLiteralEnclosers(std::span<const DataFile> files, const HiveText& table,
                               const SqoopText& flags, const Rules& rules);

}  // namespace ladle

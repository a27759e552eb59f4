// What Sqoop's formats leave besides their rows, to say what those hold.
#pragma once

#include "base/status.h"
#include "base/summary.h"
#include "files/directory.h"

namespace ladle {

// `staged` holds the parts that will become `target`, and `columns` are as those store them.
Status WriteSchemaFiles(const DirectoryTarget& target, const Location& staged,
                        const Schema& columns, Summary& summary);

}  // namespace ladle

// Lists the files that a command reads, as they are between commits.
#pragma once

#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include "base/status.h"
#include "engine/run.h"
#include "files/data_file.h"

namespace ladle {

// ListDataFiles() of the path, or of each match if it is a glob. It must match something.
Result<std::vector<DataFile>> FindInputFiles(const Location& typed, bool recursive,
                                             const Journal& journal,
                                             const std::stop_token& stop = {});

// What `list` gives of the files directly in `directory`. It may be called a few times.
Result<std::vector<DataFile>> FindFilesBy(
    const std::function<Result<std::vector<DataFile>>()>& list, const Location& directory,
    const Journal& journal, const std::stop_token& stop);

// ListDataFiles() of each directory, and none for one that is missing.
Result<std::vector<std::vector<DataFile>>> FindFilesIn(std::span<const Location> directories,
                                                       bool recursive, const Journal& journal,
                                                       const std::stop_token& stop);

}  // namespace ladle

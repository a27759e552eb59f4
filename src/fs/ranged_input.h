// A file that a server sends a range at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "base/retry.h"
#include "fs/file_system.h"

namespace ladle {

// Fills `out` with the next bytes of a range, and comes short only if the server sent no more.
using Download = std::function<Result<size_t>(std::span<char> out)>;

// Starts the download of just those bytes. It fails if the file has been replaced.
using DownloadOpener = std::function<Result<Download>(int64_t offset, int64_t length)>;

// A read that goes on where another ended shares its download, and those grow as they are used up.
// A download that breaks is taken up again. `open` keeps `retrier` alive.
InputFile RangedInput(std::string url, int64_t size, Retrier& retrier, DownloadOpener open);

}  // namespace ladle

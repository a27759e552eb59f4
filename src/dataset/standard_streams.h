// Standard input and output, as files.
#pragma once

#include <filesystem>
#include <stop_token>

#include "base/status.h"
#include "files/data_file.h"
#include "fs/file_systems.h"

namespace ladle::dataset {

// Keeps all that a pipe gives in a nameless file of the local directory `scratch`, since a source
// is read more than once. The file lasts as long as the process, and a second call gives it again.
// `pipe` is a local path, or kStandardStream.
Result<DataFile> SpoolPipe(const std::string& pipe, const std::filesystem::path& scratch,
                           const FileSystems& file_systems, const std::stop_token& stop);

// It can only be created, and only until something has been written to it.
Location StandardOutput();

}  // namespace ladle::dataset

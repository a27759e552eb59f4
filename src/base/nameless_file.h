#pragma once

#include <filesystem>

namespace ladle {

// A scratch file that goes with its descriptor, even after a kill. As open(), gives -1 on failure.
int OpenNamelessFile(const std::filesystem::path& directory);

}  // namespace ladle

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ladle {

// The whole of a script, a password or a list of options, which may be a pipe. At most 64 MB.
Result<std::string> ReadSmallFile(const std::filesystem::path& file);

// Refuses such a file by its size, or by how it starts.
Status CheckSmallText(std::string_view name, std::string_view start, size_t size);

// Windows editors put one in front of UTF-8.
std::string_view WithoutByteOrderMark(std::string_view text);

}  // namespace ladle

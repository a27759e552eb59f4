// Reading a file to its end, while what has been read is being used.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <arrow/io/interfaces.h>

#include "base/status.h"

namespace ladle {

// The piece lasts until it returns.
using TakePiece = std::function<Status(std::string_view piece)>;

// In order, from where `input` stands, whose reads come short only at its end. Past the first piece
// another thread reads, a few megabytes ahead. Its failures get `url` in front, unless they have
// it.
Status ReadPieces(arrow::io::InputStream& input, std::string_view url, const TakePiece& take);

}  // namespace ladle

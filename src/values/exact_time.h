#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "values/type.h"

namespace ladle {

struct ExactTime {
  int64_t micros = 0;
  bool has_offset = false;  // It is then an instant, and otherwise what a clock showed.
};

// Reads a kTime, or else a date with any time and offset, as ColumnParser does. Nothing if that
// would bend or cut it.
std::optional<ExactTime> ParseExactTime(std::string_view text, Kind kind);

}  // namespace ladle

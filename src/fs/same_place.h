#pragma once

#include <string>

#include "fs/file_system.h"

namespace ladle {

// One name for a place, whatever links or schemes of this machine lead there.
std::string TrueName(const Location& place);

inline bool IsSamePlace(const Location& one, const Location& other) {
  return TrueName(one) == TrueName(other);
}

inline bool IsAtOrBelow(const Location& place, const Location& top) {
  return (TrueName(place) + "/").starts_with(TrueName(top) + "/");
}

}  // namespace ladle

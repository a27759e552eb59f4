#include "fs/same_place.h"

#include <filesystem>

namespace ladle {

std::string TrueName(const Location& place) {
  if (!place.IsLocal()) return place.url;
  std::error_code unreadable;
  const std::filesystem::path real = std::filesystem::weakly_canonical(place.path, unreadable);
  return unreadable ? place.path : real.native();
}

}  // namespace ladle

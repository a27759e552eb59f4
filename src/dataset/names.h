// Column names as people type them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "values/type.h"

namespace ladle::dataset {

std::vector<std::string> NamesOf(const Schema& columns);

// The exact name; or else the only one that differs in just letter case, spaces and punctuation.
std::optional<size_t> FindName(std::span<const std::string> names, std::string_view name);

}  // namespace ladle::dataset

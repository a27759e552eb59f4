// The properties in which ANALYZE TABLE leaves its counts.
#pragma once

#include <algorithm>
#include <map>
#include <string_view>

namespace ladle::hive {

// Those that only reading the rows can give.
inline bool IsOfRows(std::string_view key) {
  return key == "COLUMN_STATS_ACCURATE" || key == "numRows" || key == "rawDataSize" ||
         key.starts_with("spark.sql.statistics.") || key.starts_with("impala_intermediate_stats");
}

inline bool IsStatistic(std::string_view key) {
  return IsOfRows(key) || key == "numFiles" || key == "totalSize";
}

bool HasStatistics(const auto& properties) {
  return std::ranges::any_of(properties, [](const auto& one) { return IsStatistic(one.first); });
}

void DropStatistics(auto& properties) {
  std::erase_if(properties, [](const auto& one) { return IsStatistic(one.first); });
}

}  // namespace ladle::hive

// The names in Hive's SHOW FUNCTIONS that Ladle lacks.
#include <algorithm>
#include <array>

#include "base/strings.h"
#include "hive/functions/signature.h"

namespace ladle::hive {
namespace {

struct LeftOut {
  std::string_view names;  // With spaces between them.
  std::string_view reason;
};

constexpr auto kLeftOut = std::to_array<LeftOut>({
    {"assert_true_oom bloom_filter cardinality_violation compute_stats get_splits in_bloom_filter "
     "sq_count_check",
     "it is a part of Hive's own plans"},
    {"noop noopstreaming noopwithmap noopwithmapstreaming windowingtablefunction matchpath",
     "it is a partitioned table function; use window functions"},
    {"current_authorizer current_groups restrict_information_schema", "Ladle has no authorizer"},
    {"create_union extract_union", "Ladle has no uniontype; use a struct"},
    {"to_epoch_milli", "Ladle has no timestamp with local time zone; use unix_timestamp"},
    {"in_file", "a function reads no files; load the lines into a table, and use IN (SELECT ...)"},
    {"reflect2", "it needs a JVM"},
});

}  // namespace

std::optional<std::string_view> WhyLeftOut(std::string_view name) {
  for (const LeftOut& each : kLeftOut) {
    if (std::ranges::count(SplitOn(each.names, ' '), name) > 0) return each.reason;
  }
  return std::nullopt;
}

}  // namespace ladle::hive

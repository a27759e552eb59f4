// The names that Hadoop gives to the files of a job.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace ladle {

// Such as part-m-00003.gz, or the part-r-00000 of a merge.
struct PartName {
  std::string_view before;
  uint64_t number = 0;
  std::string_view extension;

  static std::optional<PartName> Of(std::string_view name, std::string_view base_name);
};

// Whether it is like part-m-00003.gz, with any base name.
bool IsNamedByAMapper(std::string_view name);

}  // namespace ladle

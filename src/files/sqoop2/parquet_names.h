#pragma once

#include <cctype>
#include <string>
#include <string_view>

namespace ladle::sqoop2_files {

// What Sqoop 2 makes of a name for Avro. It may be empty, or the same as another's.
inline std::string AvroName(std::string_view name) {
  if (!name.empty() && name[0] >= '0' && name[0] <= '9') name.remove_prefix(1);
  std::string kept(name);
  std::erase_if(kept, [](unsigned char c) { return c != '_' && std::isalnum(c) == 0; });
  return kept;
}

}  // namespace ladle::sqoop2_files

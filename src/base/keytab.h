#pragma once

#include <filesystem>
#include <string>

namespace ladle {

// A Kerberos identity whose key is in a file.
struct Keytab {
  std::string principal;  // Empty for the file's first.
  std::filesystem::path file;
};

}  // namespace ladle

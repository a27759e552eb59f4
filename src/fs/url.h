#pragma once

#include <string>
#include <string_view>

namespace ladle {

// As Hadoop reads a path: nothing in it is percent-encoded.
struct Url {
  std::string scheme;  // In lower case. Empty for a bare path.
  std::string_view authority;
  std::string_view path;

  static Url Parse(std::string_view text);

  // Whether it starts with USER@ or USER:PASSWORD@.
  bool MayHaveLogin() const;
  // scheme://authority, in lower case.
  std::string Address() const;
};

}  // namespace ladle

// The ${names} that substitution has left in a statement.
#pragma once

#include <string>
#include <vector>

#include "hive/syntax/error.h"

namespace ladle::hive_cli {

struct UnsetVariable {
  hive::Position at;
  std::string written;   // As in ${day}.
  std::string stand_in;  // A plain name of the same length.

  std::string Advice() const;
};

// Puts its stand-in in the place of each, so that the rest of the statement can still be checked.
// Those in comments are not listed.
std::vector<UnsetVariable> ReplaceUnsetVariables(std::string& text, hive::Position start);

}  // namespace ladle::hive_cli
